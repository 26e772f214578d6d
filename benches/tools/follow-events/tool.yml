spec: glxymesh/tool@v1
name: follow-events
kind: http
description: Follows events, one a line.
inputs: {}
network: {allow: [api.example.com]}
secrets:
  TOKEN: {hosts: [api.example.com], header: "Authorization: Bearer {value}"}
request: {method: GET, url: "https://api.example.com/events"}
output:
  schema:
    type: array
    items: {type: object, properties: {id: {type: integer}, action: {type: string}, message: {type: string}}}
