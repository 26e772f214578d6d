description: Sends a form that is written as one string.
inputs: {note: {type: string}}
request: {method: POST, path: /items, body: "a%5B%5D=x+y&note={note}&b=1"}
tests:
  - name: a value adds no field
    input: {note: "1&admin=true"}
    reply: {}
    expect: {request: {body: a%5B%5D=x+y&note=1%26admin%3Dtrue&b=1}}
