description: Reads three pages.
request: {method: GET, path: "/list/{call}"}
paging: {link: true}
output: {schema: {type: array, items: {type: Echo}}}
