spec: gx/api@v1
name: notes
base_url: {from: LEDGER_URL}
types:
  Note:
    type: object
    properties:
      text: {type: string}
      at: {type: string, format: date-time, required: false}
      cost: {type: number, format: decimal, required: false}
      pin: {type: string, format: password, required: false}
      tags: {type: array, items: {type: string}}
