spec: gx/api@v1
name: ledger
openapi: openapi.yaml
base_url: https://api.example.com
secrets:
  TOKEN: {scheme: bearer, header: "Authorization: Bearer {value}"}
  SECRET: {scheme: signed, sigv4: {key_id: made-up, service: s3, region: here}}
limits: {memory: 1024MB}
operations:
  read-pages: {paging: {cursor: next, input: cursor, items: entries}}
