description: Sends two files in JSON, with a key between them.
inputs: {first: {type: bytes}, second: {type: bytes}}
secrets: {BODY_KEY: {}}
request:
  method: POST
  path: /attachments
  body: {first: "{first}", key: "{{secret:BODY_KEY}}", second: "{second}"}
