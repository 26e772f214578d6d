spec: glxymesh/tool@v1
name: everywhere
kind: http
description: Puts one input in each place that a request has.
inputs:
  text: {type: string}
  tags: {type: array, items: {type: string}, default: [x]}
  file: {type: string, default: a/b}
network: {allow: [api.example.com]}
request:
  method: PUT
  url: https://api.example.com/one/{text}/pre-{text}.json/{tags:csv}/end/{+file}?fixed=a,b%2Fc&flag&own={text}
  query: {q: "{text}", mixed: "is: {text}", "tag[]": "{tags}", joined: "{tags:csv}", list: [1.10, "{text}"]}
  headers: {X-Text: "<{text}>", X-Tags: "{tags}"}
  body: {text: "{text}", inner: ["\"{text:raw}\" {LBRACE}text} { brace } {userId}", {n: 1.10, on: NO}], tags: "{tags}"}
