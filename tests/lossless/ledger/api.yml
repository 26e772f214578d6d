spec: gx/api@v1
name: ledger
openapi: openapi.yaml
base_url: {from: LEDGER_URL}
secrets:
  LEDGER_TOKEN: {header: "Authorization: Bearer {value}"}
operations:
  list-sessions: {paging: {cursor: next, input: cursor, items: sessions}}
