description: Lists a repository's issues.
read_only: true
request: {method: GET, path: "/repos/{repo}/issues"}
paging: {link: true}
output: {schema: {type: array, items: {type: Issue}}}
