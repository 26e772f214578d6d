# tools/list-issues/tool.yml
spec: glxymesh/tool@v1
name: list-issues
kind: http
description: Lists a repository's issues.
inputs:
  repo: {type: string}
  limit: {type: integer, default: 20, max: 100}
network: {allow: [api.github.com]}
request:
  method: GET
  url: https://api.github.com/repos/golang/{repo}/issues
  query: {per_page: "{limit}"}
response:
  pick: "[].{number: number, title: title}"
output:
  schema:
    type: array
    items:
      type: object
      properties: {number: {type: integer}, title: {type: string}}
