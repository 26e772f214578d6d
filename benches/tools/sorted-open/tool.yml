spec: glxymesh/tool@v1
name: sorted-open
kind: http
description: Lists open issues by their number of comments.
inputs: {}
network: {allow: [api.example.com]}
secrets:
  TOKEN: {hosts: [api.example.com], header: "Authorization: Bearer {value}"}
request: {method: GET, url: "https://api.example.com/issues"}
response:
  pick: "sort_by([?state == 'open'], &comments)[].{number: number, title: title, author: user.login}"
output: {as: issues}
