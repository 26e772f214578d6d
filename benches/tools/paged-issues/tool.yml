spec: glxymesh/tool@v1
name: paged-issues
kind: http
description: Lists issues, a page at a time.
inputs: {}
network: {allow: [api.example.com]}
secrets:
  TOKEN: {hosts: [api.example.com], header: "Authorization: Bearer {value}"}
request: {method: GET, url: "https://api.example.com/issues?page=1"}
paging: {link: true}
output:
  schema:
    type: array
    items:
      type: object
      properties:
        number: {type: integer}
        title: {type: string}
        user: {type: object, properties: {login: {type: string}}}
