overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - target: $.components.schemas.Owner
    update: {properties: {favourite: {$ref: "#/components/schemas/Pet"}}}
  - target: $.paths['/pets'].get.parameters[?@.name == 'debug']
    remove: true
