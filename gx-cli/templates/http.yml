# yaml-language-server: $schema=../tool.schema.json
spec: glxymesh/tool@v1
name: "TOOL_NAME"
kind: http
read_only: true
description: Looks up a public GitHub repository, and gives its description, stars and forks.
inputs:
  owner: {type: string, description: "The user or organisation, e.g. rust-lang"}
  repo: {type: string, description: "The repository, e.g. cargo"}
network:
  allow: [api.github.com]
# A key is read from the variable of its name, and is sent to its hosts only:
# secrets:
#   GITHUB_TOKEN: {hosts: [api.github.com], header: "Authorization: Bearer {value}"}
request:
  method: GET
  url: https://api.github.com/repos/{owner}/{repo}
response:
  pick: "{name: full_name, about: description, stars: stargazers_count, forks: forks_count}"
tests:
  # With `reply`, a test needs no network and no keys.
  - name: keeps four fields
    input: {owner: example-org, repo: widgets}
    reply:
      json: {id: 1, full_name: example-org/widgets, description: Widgets, stargazers_count: 7, forks_count: 2}
    expect: {contains: "stars: 7"}
