description: Makes a report, whose rows come in pages.
request: {method: POST, path: /reports, body: {kind: sales}}
paging: {link: true}
