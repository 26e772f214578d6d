description: Has rows that take far more memory than their text.
request: {method: GET, path: /wide}
output: {schema: {type: array, items: {type: Wide}}}
