spec: glxymesh/tool@v1
name: fetch
kind: http
description: Gets a reply whole, with a key in a header and one in the query.
title: Fetch
inputs: {id: {type: integer, default: 0}}
output: {format: json}
network: {allow: [api.example.com, files.example.net]}
secrets:
  HEADER_KEY: {hosts: [api.example.com], header: "X-Api-Key: {value}"}
  QUERY_KEY: {hosts: [api.example.com], query: key}
limits: {timeout: 120s, memory: 128MB}
request: {method: GET, url: "https://api.example.com/things/{id}"}
