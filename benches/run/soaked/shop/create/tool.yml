description: Writes one thing.
request: {method: POST, path: "/create/{call}", body: {call: "{call}"}}
output: {schema: {type: array, items: {type: Echo}}}
