spec: glxymesh/tool@v1
name: notion-query-database
kind: http
read_only: true
description: Lists the pages of a Notion database whose select property has a given value.
inputs:
  database_id: {type: string, pattern: "^[0-9a-f-]{32,36}$"}
  filter:
    type: object
    properties:
      property: {type: string, description: "The name of a select property, e.g. Stage"}
      select:
        type: object
        properties:
          equals: {type: string, min_length: 1, description: "e.g. Shipped"}
  sorts:
    type: array
    required: false
    max_items: 3
    items:
      type: object
      properties:
        property: {type: string}
        direction: {type: string, enum: [ascending, descending], default: ascending}
network:
  allow: [api.notion.com]
secrets:
  NOTION_TOKEN: {hosts: [api.notion.com], header: "Authorization: Bearer {value}"}
request:
  method: POST
  url: https://api.notion.com/v1/databases/{database_id}/query
  headers: {Notion-Version: 2022-06-28}
  body: {filter: "{filter}", sorts: "{sorts}"}
response:
  pick: "results[].{id: id, url: url, edited: last_edited_time}"
output: {as: pages}
tests:
  - name: one page
    input:
      database_id: 0123456789abcdef0123456789abcdef
      filter: {property: Stage, select: {equals: Shipped}}
      sorts: [{property: Name}]
    reply: {json: {results: [{id: page-1, url: "https://www.notion.so/page-1", last_edited_time: "2026-03-01T10:00:00.000Z"}]}}
    expect: {rows: 1}
  - name: a nested fault is named
    input:
      database_id: 0123456789abcdef0123456789abcdef
      filter: {property: Stage, select: {equals: ""}}
    expect: {error: true, contains: "`filter.select.equals`"}
