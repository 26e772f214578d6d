spec: glxymesh/tool@v1
name: github-list-issues
kind: http
title: List GitHub issues
read_only: true
description: Lists the issues of a public GitHub repository, newest first.
inputs:
  owner: {type: string, description: "The user or organisation, e.g. golang"}
  repo: {type: string, description: "The repository, e.g. go"}
  state: {type: string, enum: [open, closed, all], default: open}
  limit: {type: integer, default: 20, min: 1, max: 100}
network:
  allow: [api.github.com]
request:
  method: GET
  url: https://api.github.com/repos/{owner}/{repo}/issues
  query: {state: "{state}", per_page: "{limit}"}
  headers: {Accept: application/vnd.github+json}
response:
  pick: "[].{number: number, title: title, author: user.login}"
output:
  as: issues
  schema:
    type: array
    items:
      type: object
      properties:
        number: {type: integer}
        title: {type: string}
        author: {type: string, required: false}
tests:
  - name: two rows
    input: {owner: golang, repo: go, limit: 2}
    reply: {file: reply.json}
    expect: {rows: 2, contains: "issues[2]{number,title,author}"}
  - name: the real API
    input: {owner: golang, repo: go, limit: 2}
    expect: {rows: 2}
