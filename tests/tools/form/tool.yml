spec: glxymesh/tool@v1
name: form
kind: http
description: Sends a form with a key in it.
inputs:
  name: {type: string}
  tags: {type: array, items: {type: string}, required: false}
network: {allow: [api.example.com]}
secrets: {BODY_KEY: {hosts: [api.example.com]}}
request:
  method: POST
  url: https://api.example.com/form
  form: {"user[name]": "{name}", "tags[]": "{tags}", secret: "{{secret:BODY_KEY}}"}
