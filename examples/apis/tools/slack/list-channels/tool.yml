description: Lists the channels of a Slack workspace that are not archived.
read_only: true
inputs:
  types:
    type: array
    items: {type: string, enum: [public_channel, private_channel]}
    min_items: 1
    default: [public_channel]
  cursor: {type: string, required: false, description: The cursor of the next page}
request:
  method: GET
  path: /conversations.list
  query: {types: "{types:csv}", exclude_archived: true, limit: 200, cursor: "{cursor}"}
paging: {cursor: response_metadata.next_cursor, input: cursor, items: channels}
response:
  pick: "channels[].{id: id, name: name, private: is_private}"
output: {as: channels}
tests:
  - name: a further page is announced
    reply:
      json:
        ok: true
        channels: [{id: C0EXAMPLE01, name: deploys, is_private: false}]
        response_metadata: {next_cursor: c2Vjb25k}
    expect:
      request: {url: "/conversations.list?types=public_channel&exclude_archived=true&limit=200"}
      rows: 1
      contains: more
  - name: a failure inside a 200
    reply: {json: {ok: false, error: missing_scope}}
    expect: {error: true, contains: missing_scope}
