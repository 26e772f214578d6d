description: Replaces the note.
inputs: {note: {type: Note}}
request: {method: PUT, path: /note, body: "{note}"}
