description: Sets what its API sets too.
inputs: {note: {type: string}}
secrets:
  ADMIN_TOKEN: {header: "Authorization: Admin {value}"}
limits: {memory: 128MB}
request:
  method: PUT
  path: /items/{id}?first=1
  query: {lang: de, last: 1}
  headers: {content-type: application/json}
  body: {note: "${note:raw} {LBRACE} note }"}
tests:
  - input: {id: 7, note: a}
    reply: {}
    expect:
      request:
        url: https://api.example.com/v1/items/7?first=1&version=2&lang=de&last=1
        headers: {Content-Type: application/json, X-Store: main}
        body: {note: "$a { note }"}
