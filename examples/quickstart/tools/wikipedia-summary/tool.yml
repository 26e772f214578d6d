spec: glxymesh/tool@v1
name: wikipedia-summary
kind: http
read_only: true
description: >
  Returns the opening of an English Wikipedia article as plain text. Needs the
  article's title, with underscores for spaces.
inputs:
  title:
    type: string
    min_length: 1
    max_length: 255
    description: e.g. Rust_(programming_language)
output:
  format: text
network:
  allow: ["*.wikipedia.org"]
request:
  method: GET
  url: https://en.wikipedia.org/api/rest_v1/page/summary/{title}
response:
  pick: extract
tests:
  - input:
      title: Photosynthesis
