description: Gives the note.
request: {method: GET, path: /note}
output: {schema: {type: Note}}
