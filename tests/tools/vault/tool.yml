spec: glxymesh/tool@v1
name: vault
kind: http
description: Calls a host that is kept with the keys.
inputs: {}
network: {allow: ["{API_HOST}"]}
secrets: {TOKEN: {hosts: ["{API_HOST}"], header: "Authorization: Bearer {value}"}}
request: {method: GET, url: "https://{API_HOST}:8443/status"}
