description: Replaces a file.
idempotent: true
inputs: {file: {type: bytes}}
request: {method: PUT, path: /file, body: "{file}"}
