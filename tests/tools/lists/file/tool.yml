description: Gets a file.
request: {method: GET, path: /file}
output: {schema: {type: bytes}}
