description: Simplifies an expression.
inputs: {expression: {type: Expression}}
request: {method: POST, path: /evaluate, body: "{expression}"}
output: {schema: {type: Expression}}
