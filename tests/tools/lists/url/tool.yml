description: Pages by a URL in the body.
inputs: {part: {type: integer, default: 1}}
request: {method: GET, path: "/things/part/{part}"}
paging: {url: next, items: results}
output: {schema: {type: object, properties: {results: {type: array, items: {type: Thing}}}}}
