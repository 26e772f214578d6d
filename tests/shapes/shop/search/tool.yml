description: Writes a query in each style.
inputs:
  scope: {type: string, default: all}
  file: {type: string, default: a, pattern: '^[a-z/]+$'}
  name: {type: string, required: false}
  job: {type: string, required: false}
  ids: {type: array, items: {type: integer}, required: false}
  filter: {type: object, required: false}
  more: {type: object, values: {type: string}, required: false}
request:
  method: GET
  path: "/search('{scope:double}')/'{+file}'"
  query:
    odata: "name eq '{name:double}'"
    prom: 'up{job="{job:escape}"}'
    csv: "{ids:csv}"
    ssv: "{ids:ssv}"
    pipes: "{ids:pipes}"
    id: "{ids:brackets}"
    filter: "{filter}"
    json: "{filter:json}"
    rest: "{more:spread}"
