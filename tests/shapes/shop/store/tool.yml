description: Sends bytes as they are.
inputs: {content: {type: bytes}}
request: {method: PUT, path: /blob, body: "{content}"}
