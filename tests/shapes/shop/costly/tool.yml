description: Has a pattern that needs a new state for each character.
inputs: {text: {type: string, pattern: "(a|b)*a[ab]{200}c"}}
request: {method: POST, path: /texts, body: "{text}"}
