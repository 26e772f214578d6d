spec: glxymesh/tool@v1
name: github-get-file
kind: http
read_only: true
description: Gives the text of one file in a GitHub repository.
inputs:
  owner: {type: string}
  repo: {type: string}
  path: {type: string, description: "From the repository's root, e.g. src/main.rs"}
  ref: {type: string, required: false, description: "A branch, tag or commit, e.g. release/1.4"}
output: {format: text}
network:
  allow: [api.github.com]
secrets:
  GITHUB_TOKEN: {hosts: [api.github.com], header: "Authorization: Bearer {value}"}
request:
  method: GET
  url: https://api.github.com/repos/{owner}/{repo}/contents/{+path}
  query: {ref: "{ref}"}
  headers: {Accept: application/vnd.github.raw}
tests:
  - name: a file in a folder
    input: {owner: example-org, repo: widgets, path: docs/first steps.md}
    reply: {text: "# First steps\n"}
    expect: {contains: "# First steps"}
  - name: the path cannot climb
    input: {owner: example-org, repo: widgets, path: ../../other/secrets}
    reply: {text: never reached}
    expect: {error: true, contains: "`path`"}
