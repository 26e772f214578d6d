description: Sends files.
inputs:
  note: {type: string, default: ""}
  files: {type: array, items: {type: bytes}, required: false}
  cover: {type: object, required: false, properties: {image: {type: bytes}}}
request: {method: PUT, path: /files, body: {note: "{note}", files: "{files}", cover: "{cover}"}}
