description: Reads one thing.
request: {method: GET, path: "/get/{call}"}
output: {schema: {type: array, items: {type: Echo}}}
