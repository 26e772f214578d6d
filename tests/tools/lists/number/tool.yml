description: Pages by number.
request: {method: GET, path: /things, query: {page: "{page}"}}
paging: {page: page}
response: {pick: "[].kind"}
