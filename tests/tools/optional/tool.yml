spec: glxymesh/tool@v1
name: optional
kind: http
description: Has only inputs that may be absent.
inputs:
  text: {type: string, required: false, max_length: 3}
  count: {type: integer, required: false, min: 0, max: 9}
  ratio: {type: number, required: false}
  flag: {type: boolean, required: false}
  ids: {type: array, items: {type: integer}, required: false}
  code: {type: string, enum: [NO, 007, 1.10], required: false}
  extra: {type: object, required: false}
network: {allow: [api.example.com]}
request:
  method: POST
  url: https://api.example.com/things
  query: {text: "{text}", count: "{count}", ratio: "{ratio}", flag: "{flag}", id: "{ids}", csv: "{ids:csv}", code: "{code}"}
  headers: {X-Note: "about {text}", User-Agent: own/1}
  body: {text: "{text}", options: {count: "{count}", list: ["{flag}"]}, fixed: {}, nothing: null, extra: "{extra}"}
