description: Lists users, which are counted from 1.
inputs: {start: {type: integer, min: 1, required: false}}
request: {method: GET, path: /users, query: {start: "{start}"}}
paging: {offset: start}
