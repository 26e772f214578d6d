# yaml-language-server: $schema=../api.schema.json
spec: gx/api@v1
name: "API_NAME"
description: What this API is for.
# The variable, where it is set, replaces the default.
base_url: {from: API_PREFIX_URL, default: "https://api.example.com/v1"}
# A key is read from the variable of its name, and is sent to the base URL only.
secrets:
  API_PREFIX_TOKEN: {header: "Authorization: Bearer {value}"}
# Every tool sends these:
# headers: {Accept: application/json}
# A tool gets each of these inputs that its request names:
# inputs:
#   project: {type: string, description: "The project's name"}
# Each of these is one Rust type, which a tool uses as `type: Thing`:
# types:
#   Thing: {type: object, properties: {id: {type: integer}, name: {type: string}}}
# The words of a failed reply:
# errors: {message: error.message}
