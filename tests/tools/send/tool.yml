spec: glxymesh/tool@v1
name: send
kind: http
description: Writes something, with a key in the path and one in the body.
inputs: {text: {type: string, default: hi}}
network: {allow: [api.example.com, files.example.net]}
secrets:
  PATH_KEY: {hosts: [api.example.com]}
  BODY_KEY: {hosts: [api.example.com]}
limits: {timeout: 120s}
request:
  method: POST
  url: https://api.example.com/bot{{secret:PATH_KEY}}/send
  headers: {Authorization: "Own {text}"}
  body: {text: "{text}", token: "{{secret:BODY_KEY}}"}
response: {error: "problem"}
