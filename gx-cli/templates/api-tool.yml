# yaml-language-server: $schema=../../tool.schema.json
description: Lists things, a page at a time.
read_only: true
inputs:
  page: {type: integer, min: 1, required: false}
request:
  method: GET
  path: /things
  query: {page: "{page}"}
# Or `link: true`, `url: next`, `offset: skip`, or `cursor: meta.next` with `input: after`.
paging: {page: page}
response:
  pick: "[].{id: id, name: name}"
tests:
  # With `reply`, a test needs no network and no keys.
  - name: the second page
    input: {page: 2}
    reply:
      json: [{id: 31, name: Widget, colour: red}]
    expect:
      request: {method: GET}
      rows: 1
