description: Writes one thing, and may do so again.
idempotent: true
request: {method: PUT, path: "/replace/{call}", body: {call: "{call}"}}
output: {schema: {type: array, items: {type: Echo}}}
