description: Appends a row of cells.
inputs: {a: {type: string, required: false}, b: {type: string, required: false}, c: {type: string, required: false}}
request: {method: POST, path: /rows, body: {values: [["{a}", "{b}", "{c}"]]}}
