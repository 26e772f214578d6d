description: Sends text.
inputs: {text: {type: string}}
request: {method: POST, path: /notes, headers: {Content-Type: text/plain}, body: "{text}"}
