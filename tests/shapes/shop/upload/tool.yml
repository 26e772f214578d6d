description: Uploads files with their details.
inputs:
  title: {type: string}
  tags: {type: array, items: {type: string}, required: false}
  details: {type: object, required: false}
  files: {type: array, items: {type: bytes}}
request:
  method: POST
  path: /files
  multipart: {title: "{title}", tag: "{tags}", details: "{details}", file: "{files}"}
