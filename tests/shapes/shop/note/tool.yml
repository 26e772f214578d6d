description: Sends text.
inputs: {text: {type: string}}
request: {method: POST, path: /notes, headers: {Content-Type: text/plain}, body: "{text}"}
tests:
  - input: {text: "1.10"}
    expect: {request: {method: POST, url: /notes, body: "1.10"}}
