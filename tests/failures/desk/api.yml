spec: gx/api@v1
name: desk
openapi: openapi.yaml
base_url: {from: DESK_URL}
operations:
  list-by-page: {paging: {page: page, items: rows}}
  list-by-offset: {paging: {offset: offset, items: rows}}
  list-by-cursor: {paging: {cursor: next, input: cursor, items: rows}}
  list-by-link: {paging: {link: true, items: rows}}
  list-required: {paging: {cursor: next, input: cursor, items: rows}}
  open-ticket: {idempotency_header: Idempotency-Key}
  search: {idempotency_header: Idempotency-Key, paging: {cursor: next, input: cursor, items: rows}}
  get-counter: {read_only: false}
  watch-names: {response: {pick: "{name: event(), text: text}"}}
