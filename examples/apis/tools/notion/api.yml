spec: gx/api@v1
name: notion
description: Databases of a Notion workspace.
base_url: https://api.notion.com/v1
secrets:
  NOTION_TOKEN: {header: "Authorization: Bearer {value}"}
headers: {Notion-Version: 2026-03-11}
types:
  Id: {type: string, pattern: "^[0-9a-f-]{32,36}$"}
  Filter:
    one_of:
      - type: object
        properties:
          property: {type: string, description: "The name of a select property, e.g. Stage"}
          select: {type: object, properties: {equals: {type: string, min_length: 1, description: "e.g. Shipped"}}}
      - type: object
        properties:
          and: {type: array, items: {type: Filter}, min_items: 1}
      - type: object
        properties:
          or: {type: array, items: {type: Filter}, min_items: 1}
  Problem: {type: object, properties: {code: {type: string}, message: {type: string}}}
errors: {schema: {type: Problem}, message: message}
