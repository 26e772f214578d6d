description: Pages by offset.
inputs: {skip: {type: integer, default: 10}}
request: {method: GET, path: /things, query: {skip: "{skip}"}}
paging: {offset: skip, items: rows}
