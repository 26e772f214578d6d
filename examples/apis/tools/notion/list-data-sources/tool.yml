description: Lists the data sources of a Notion database. A data source is the table that holds the pages.
read_only: true
inputs:
  database_id: {type: Id, description: The id in the database's URL}
request: {method: GET, path: "/databases/{database_id}"}
response:
  pick: "data_sources[].{id: id, name: name}"
output: {as: data_sources}
tests:
  - name: one data source
    input: {database_id: 0123456789abcdef0123456789abcdef}
    reply: {json: {object: database, data_sources: [{id: 01234567-89ab-cdef-0123-456789abcdef, name: Releases}]}}
    expect: {request: {headers: {Notion-Version: 2026-03-11}}, rows: 1}
