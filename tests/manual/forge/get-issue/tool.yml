description: Gets one issue.
read_only: true
request: {method: GET, path: "/repos/{repo}/issues/{number}"}
output: {schema: {type: Issue}}
