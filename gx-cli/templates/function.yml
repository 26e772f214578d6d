# yaml-language-server: $schema=../tool.schema.json
spec: glxymesh/tool@v1
name: "TOOL_NAME"
kind: function
read_only: true
description: Counts the words and the characters of a text.
inputs:
  text: {type: string, description: "The text, e.g. one two three"}
output:
  # This makes the `Output` that tool.rs returns.
  schema:
    type: object
    properties:
      words: {type: integer}
      characters: {type: integer}
tests:
  - name: three words
    input: {text: one two three}
    expect: {contains: "words: 3"}
