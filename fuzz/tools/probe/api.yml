spec: gx/api@v1
name: probe
description: Has the requests and results that the fuzz targets try.
base_url: {from: PROBE_URL, default: "https://api.example.com"}
limits: {timeout: 120s, memory: 128MB}
inputs:
  text: {type: string}
  tags: {type: array, items: {type: string}, required: false}
  more: {type: object, required: false}
types:
  Row:
    type: object
    properties:
      id: {type: integer, required: false}
      name: {type: string, required: false, nullable: true}
      size: {type: number, required: false}
      done: {type: boolean, required: false}
      state: {type: string, enum: [open, closed], required: false}
      either: {one_of: [{type: integer}, {type: array, items: {type: string}}], required: false}
      counts: {type: object, values: {type: integer}, required: false}
      parent: {type: Row, required: false}
