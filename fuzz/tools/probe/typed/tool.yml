description: Reads a reply as rows.
request: {method: GET, path: /reply}
output: {schema: {type: array, items: {type: Row}}}
