spec: glxymesh/tool@v1
name: self
kind: http
description: Has a result that may be null.
inputs: {}
network: {allow: [api.example.com]}
request: {method: GET, url: "https://api.example.com"}
output: {schema: {type: string, required: false, pattern: "^a"}}
