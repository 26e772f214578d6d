description: Follows things as they happen.
request: {method: GET, path: /events}
response: {pick: thing, error: problem}
output: {schema: {type: Thing}}
