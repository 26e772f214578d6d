description: Gets a file, with a key that no other tool has.
secrets: {QUERY_KEY: {query: key}}
request: {method: GET, path: /file}
output: {schema: {type: bytes}}
