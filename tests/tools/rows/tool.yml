spec: glxymesh/tool@v1
name: rows
kind: http
description: Lists typed rows. The second sentence is left out of the table.
title: Rows
read_only: true
inputs: {limit: {type: integer, default: 20, min: 1, max: 100, description: How many}}
network: {allow: [api.example.com]}
request: {method: POST, url: "https://api.example.com/rows", body: {limit: "{limit}"}}
response:
  pick: "sort_by(items[?id > `1234567890123456788`], &id)[].{name: name, id: id, state: state}"
output:
  as: rows
  schema:
    type: array
    items:
      type: object
      properties:
        name: {type: string}
        id: {type: integer}
        state: {type: string, enum: [open, closed], required: false}
tests:
  - name: canned
    reply: {json: {items: [{id: 1234567890123456789, name: a}]}}
    expect: {rows: 1, contains: "a,1234567890123456789"}
  - name: refused
    input: {limit: 0}
    expect: {error: true}
  - name: live
    expect: {rows: 2}
