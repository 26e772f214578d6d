description: Evaluates a PromQL expression now.
inputs: {query: {type: string}}
request: {method: GET, path: /api/v1/query, query: {query: "{query}"}}
response: {pick: "data.result[].value[1]"}
output: {format: json}
