description: Replaces a file, with little patience.
inputs: {file: {type: bytes}}
request: {method: PUT, path: /file, body: "{file}"}
limits: {timeout: 3s}
