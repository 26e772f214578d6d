spec: glxymesh/tool@v1
name: nested
kind: http
description: Takes nested inputs, and sends them to a pinned address.
inputs:
  owner:
    type: object
    properties:
      id: {type: integer, min: 1}
      displayName: {type: string, required: false}
      kind: {type: string, enum: [user, team], default: user}
  points: {type: array, max_items: 2, default: [{x: 0.5}], items: {type: object, properties: {x: {type: number}}}}
network:
  allow: [203.0.113.0/24, "2001:db8::7", "*.example.com"]
  trust: {203.0.113.10: 00112233445566778899aabbccddeeff0f1e2d3c4b5a69788796a5b4c3d2e1f0}
limits: {timeout: 1m30s, memory: 512 MB}
request: {method: POST, url: "https://203.0.113.10:8006/nested", body: {owner: "{owner}", points: "{points}"}}
