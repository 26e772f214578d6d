description: Pages by the Link header.
inputs:
  owner: {type: string, default: me}
  filter: {type: object, required: false, properties: {from: {type: integer}}}
request:
  method: GET
  path: /{owner}/things
  query: {kind: all, state: "{state}", page: "{page}", after: "{after}", filter: "{filter}"}
paging: {link: true}
response: {pick: "[?!hidden].{id: id, note: note}"}
output: {schema: {type: array, items: {type: Thing}}}
