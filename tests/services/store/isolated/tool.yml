kind: function
description: Uses other tools, streams and files, in a worker process.
calls: [get, get-file, put-file, local, isolated]
inputs:
  act: {type: string}
  text: {type: string, default: ""}
  number: {type: integer, default: 0}
network: {allow: ["{FILES_HOST}"]}
secrets: {PATH_KEY: {hosts: ["{FILES_HOST}"]}}
output: {format: json}
limits: {memory: 128MB}
