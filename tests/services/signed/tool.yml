spec: glxymesh/tool@v1
name: signed
kind: http
description: Calls a vault host, with a key in the path.
inputs: {}
network: {allow: ["{FILES_HOST}"]}
secrets: {PATH_KEY: {hosts: ["{FILES_HOST}"]}}
request: {method: GET, url: "https://{FILES_HOST}/bot{{secret:PATH_KEY}}/status"}
