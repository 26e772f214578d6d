description: Attaches a file to an issue.
inputs: {file: {type: bytes}}
request:
  method: POST
  path: /repos/{repo}/issues/{number}/assets
  multipart: {attachment: "{file}"}
limits: {timeout: 10m}
