spec: gx/api@v1
name: forge
description: Issues and files of a code forge.
base_url: {from: FORGE_URL, default: "https://forge.example.com/api/v1"}
secrets:
  FORGE_TOKEN: {header: "Authorization: token {value}"}
inputs:
  repo: {type: string, description: "The repository's name"}
  number: {type: integer, min: 1}
types:
  Issue:
    type: object
    properties:
      number: {type: integer}
      title: {type: string}
      parent: {type: Issue, required: false}
  Problem: {type: object, properties: {message: {type: string}}}
errors: {schema: {type: Problem}, message: message}
