spec: glxymesh/tool@v1
name: registry
kind: http
description: Has no inputs, and a pick with each kind of step.
inputs: {}
network: {allow: [api.example.com]}
request: {method: DELETE, url: "https://api.example.com"}
response:
  pick: '[a.*.b[0], c[-1::-2][], !d || e && @, f[?g >= `{"z": [null, true, 1.5], "a": "b"}`], max_by(h, &i)]'
