description: Lists the pages of a Notion data source, by the values of their select properties.
read_only: true
inputs:
  data_source_id: {type: Id, description: As notion-list-data-sources gives it}
  filter: {type: Filter, required: false}
  sorts:
    type: array
    required: false
    max_items: 3
    items:
      type: object
      properties:
        property: {type: string}
        direction: {type: string, enum: [ascending, descending], default: ascending}
  start_cursor: {type: string, required: false, description: The cursor of the next page}
request:
  method: POST
  path: /data_sources/{data_source_id}/query
  body: {filter: "{filter}", sorts: "{sorts}", start_cursor: "{start_cursor}", page_size: 100}
paging: {cursor: next_cursor, input: start_cursor, items: results, more: has_more}
response:
  # Notion stops a long query, and says so only here.
  error: "request_status.type == 'incomplete' && 'Notion cut the results short; narrow the filter'"
  pick: "results[].{id: id, url: url, edited: last_edited_time}"
output: {as: pages}
tests:
  - name: a further page is announced
    input:
      data_source_id: 0123456789abcdef0123456789abcdef
      filter: {or: [{property: Stage, select: {equals: Shipped}}]}
      sorts: [{property: Name}]
    reply:
      json:
        results: [{id: page-1, url: "https://www.notion.so/page-1", last_edited_time: "2026-03-01T10:00:00.000Z"}]
        next_cursor: page-2
        has_more: true
    expect:
      request:
        body:
          filter: {or: [{property: Stage, select: {equals: Shipped}}]}
          sorts: [{property: Name, direction: ascending}]
          page_size: 100
      rows: 1
      contains: more
  - name: a list that Notion cut short is an error
    input: {data_source_id: 0123456789abcdef0123456789abcdef}
    reply: {json: {results: [], next_cursor: null, has_more: false, request_status: {type: incomplete}}}
    expect: {error: true, contains: narrow the filter}
  - name: a nested fault is named
    input:
      data_source_id: 0123456789abcdef0123456789abcdef
      filter: {property: Stage, select: {equals: ""}}
    expect: {error: true, contains: "`filter.select.equals`"}
