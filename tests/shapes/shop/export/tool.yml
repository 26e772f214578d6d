description: Starts an export, whose cursor lies in an object with a default.
inputs:
  search:
    type: object
    properties: {state: {type: string, required: false}, cursor: {type: string, required: false}}
    default: {state: open}
request: {method: POST, path: /exports, body: "{search}"}
paging: {items: rows, cursor: next, input: search.cursor}
