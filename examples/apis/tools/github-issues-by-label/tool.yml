spec: glxymesh/tool@v1
name: github-issues-by-label
kind: http
read_only: true
description: Lists the issues of a GitHub repository that have all of the given labels, without pull requests.
inputs:
  owner: {type: string}
  repo: {type: string}
  labels: {type: array, items: {type: string}, min_items: 1, max_items: 10, description: 'e.g. ["bug", "needs triage"]'}
  state: {type: string, enum: [open, closed, all], default: open}
network:
  allow: [api.github.com]
secrets:
  GITHUB_TOKEN: {hosts: [api.github.com], header: "Authorization: Bearer {value}"}
request:
  method: GET
  url: https://api.github.com/repos/{owner}/{repo}/issues
  query: {labels: "{labels:csv}", state: "{state}"}
  headers: {Accept: application/vnd.github+json}
response:
  pick: "[?!pull_request].{number: number, title: title, state: state, assignee: assignee.login}"
output:
  as: issues
  schema:
    type: array
    items:
      type: object
      properties:
        number: {type: integer}
        title: {type: string}
        state: {type: string, enum: [open, closed]}
        assignee: {type: string, required: false}
tests:
  - name: pull requests are left out
    input: {owner: example-org, repo: widgets, labels: [bug, needs triage]}
    reply:
      json:
        - {number: 41, title: Export drops the last row, state: open, assignee: null}
        - {number: 40, title: Fix export, state: open, pull_request: {merged_at: null}}
    expect: {rows: 1, contains: "41,Export drops the last row,open,null"}
  - name: a row that does not fit
    input: {owner: example-org, repo: widgets, labels: [bug]}
    reply: {json: [{number: 41, state: open}]}
    expect: {error: true, contains: "`result[0].title` is required"}
  - name: no labels
    input: {owner: example-org, repo: widgets, labels: []}
    expect: {error: true}
