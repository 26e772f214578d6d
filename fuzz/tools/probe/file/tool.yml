description: Reads a reply as a file.
request: {method: GET, path: /reply}
output: {schema: {type: bytes}}
