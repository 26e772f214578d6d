spec: gx/api@v1
name: lists
description: One list in each paging scheme, a stream and files.
base_url: {from: LISTS_URL, default: "https://api.example.com/v1"}
secrets:
  QUERY_KEY: {query: key}
limits: {timeout: 120s, memory: 128MB}
inputs:
  page: {type: integer, required: false, max: 5000}
  after: {type: string, required: false}
  state: {type: string, required: false}
types:
  Thing: {type: object, properties: {id: {type: integer}, note: {type: string, required: false}}}
  Wide:
    type: object
    properties:
      f0: {type: string, required: false}
      f1: {type: string, required: false}
      f2: {type: string, required: false}
      f3: {type: string, required: false}
      f4: {type: string, required: false}
      f5: {type: string, required: false}
      f6: {type: string, required: false}
      f7: {type: string, required: false}
      f8: {type: string, required: false}
      f9: {type: string, required: false}
      f10: {type: string, required: false}
      f11: {type: string, required: false}
