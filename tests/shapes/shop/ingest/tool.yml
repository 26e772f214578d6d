description: Sends one value a line.
inputs: {documents: {type: array, items: {type: any}}}
request: {method: POST, path: /bulk, headers: {Content-Type: application/x-ndjson}, body: "{documents}"}
