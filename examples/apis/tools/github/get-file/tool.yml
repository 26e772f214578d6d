description: Gives the text of one file in a GitHub repository.
read_only: true
inputs:
  path: {type: string, description: "From the repository's root, e.g. src/main.rs"}
  ref: {type: string, required: false, description: "A branch, tag or commit, e.g. release/1.4"}
request:
  method: GET
  path: /repos/{owner}/{repo}/contents/{+path}
  query: {ref: "{ref}"}
  headers: {Accept: application/vnd.github.raw}
output: {format: text, schema: {type: string}}
tests:
  - name: a file in a folder
    input: {owner: example-org, repo: widgets, path: docs/first steps.md}
    reply: {headers: {Content-Type: application/vnd.github.raw; charset=utf-8}, text: "# First steps\n"}
    expect:
      request: {url: /repos/example-org/widgets/contents/docs/first%20steps.md}
      contains: "# First steps"
  - name: a JSON file is left as it is
    input: {owner: example-org, repo: widgets, path: package.json}
    reply: {headers: {Content-Type: application/vnd.github.raw; charset=utf-8}, text: '{ "version": 1.10 }'}
    expect: {contains: '{ "version": 1.10 }'}
  - name: the path cannot climb
    input: {owner: example-org, repo: widgets, path: ../../other/secrets}
    reply: {text: never reached}
    expect: {error: true, contains: "`path`"}
