spec: glxymesh/tool@v1
name: TOOL
kind: http
read_only: true
description: Evaluates a PromQL expression now.
inputs:
  query: {type: string}
network:
  allow: [127.0.0.1]
  trust: {127.0.0.1: "PIN"}
secrets:
  PROMETHEUS_BASIC: {hosts: [127.0.0.1], header: "Authorization: Basic {value}"}
request:
  method: GET
  url: https://127.0.0.1:PORT/api/v1/query
  query: {query: "{query}"}
response:
  pick: "data.result[].{label: metric.label, value: to_number(value[1])}"
output:
  schema: {type: array, items: {type: object, properties: {label: {type: string}, value: {type: number}}}}
