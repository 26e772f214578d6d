description: Replaces one issue.
idempotent: true
inputs: {issue: {type: Issue}}
request: {method: PUT, path: "/repos/{repo}/issues/{number}", body: "{issue}"}
