spec: glxymesh/tool@v1
name: rt
kind: http
description: Has the name that generated code gives the runtime.
inputs: {rt: {type: string}, str: {type: string}}
network: {allow: [api.example.com]}
request: {method: GET, url: "https://api.example.com/{rt}/{str}"}
