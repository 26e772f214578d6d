spec: glxymesh/tool@v1
name: typed-rows
kind: http
title: List issues
read_only: true
description: Lists the issues of a repository.
inputs:
  owner: {type: string, pattern: '^\w+$', description: "e.g. golang"}
  state: {type: string, enum: [open, closed], default: open}
  labels: {type: array, items: {type: string, min_length: 1}, required: false}
  limit: {type: integer, default: 20, min: 1, max: 100}
network: {allow: [api.example.com]}
secrets: {TOKEN: {hosts: [api.example.com], header: "Authorization: Bearer {value}"}}
request:
  method: GET
  url: https://api.example.com/{owner}/issues
  query: {state: "{state}", labels: "{labels:csv}", per_page: "{limit}"}
response: {pick: "[].{number: number, author: user.login}"}
output:
  as: issues
  schema: {type: array, items: {type: object, properties: {number: {type: integer}, author: {type: string, required: false}}}}
tests:
  - {name: one row, input: {owner: golang}, reply: {json: [{number: 1}]}, expect: {rows: 1}}
