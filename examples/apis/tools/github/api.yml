spec: gx/api@v1
name: github
description: Issues and files of GitHub repositories.
# For GitHub Enterprise Server, set it to https://HOST/api/v3.
base_url: {from: GITHUB_API_URL, default: "https://api.github.com"}
secrets:
  # Public repositories can be read without it.
  GITHUB_TOKEN: {header: "Authorization: Bearer {value}", optional: true}
headers: {Accept: application/vnd.github+json, X-GitHub-Api-Version: 2026-03-10}
inputs:
  owner: {type: string, description: "The user or organisation, e.g. rust-lang"}
  repo: {type: string, description: "The repository, e.g. cargo"}
types:
  Issue:
    type: object
    properties:
      number: {type: integer}
      title: {type: string}
      state: {type: string, enum: [open, closed]}
      assignee: {type: string, required: false, description: The first assignee's login}
  Problem: {type: object, properties: {message: {type: string}}}
errors: {schema: {type: Problem}, message: message}
