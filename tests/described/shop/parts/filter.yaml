type: object
properties:
  name: {type: string}
  any: {type: array, items: {$ref: "filter.yaml"}}
