description: Has rows that take far more memory than their text.
request: {method: GET, path: /wide}
output:
  schema:
    type: array
    items:
      type: object
      properties:
        f0: {type: string, required: false}
        f1: {type: string, required: false}
        f2: {type: string, required: false}
        f3: {type: string, required: false}
        f4: {type: string, required: false}
        f5: {type: string, required: false}
        f6: {type: string, required: false}
        f7: {type: string, required: false}
        f8: {type: string, required: false}
        f9: {type: string, required: false}
        f10: {type: string, required: false}
        f11: {type: string, required: false}
