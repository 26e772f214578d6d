description: Pages by a cursor in a header, or else by the last id.
request: {method: POST, path: /search, body: {after: "{after}"}}
paging: {cursor: "header('X-Next') || next || data[-1].id", input: after, items: data, more: has_more}
