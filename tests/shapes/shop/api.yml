spec: gx/api@v1
name: shop
description: Has one of each kind of type and body.
base_url: https://api.example.com/v1
secrets: {HEADER_KEY: {header: "X-Key: {value}"}}
types:
  Category:
    type: object
    properties:
      name: {type: string}
      parent: {type: Category, required: false}
      children: {type: array, items: {type: Category}, required: false}
  Payment:
    tag: kind
    one_of:
      - {type: Card}
      - {type: Transfer}
  Card:
    type: object
    properties:
      kind: {type: string, enum: [card]}
      last4: {type: string, pattern: '^\d{4}$'}
  Transfer:
    type: object
    properties:
      kind: {type: string, enum: [transfer]}
      iban: {type: string}
  Expression:
    one_of:
      - {type: integer}
      - {type: Negation}
      - {type: Scaled}
  Negation:
    type: object
    properties: {of: {type: Expression}, negated: {type: boolean}}
  Scaled:
    type: object
    properties: {of: {type: Expression}, factor: {type: number}}
  Tree: {type: array, items: {type: Tree}}
  Order:
    type: object
    properties:
      id: {type: integer, format: uint64}
      state: {type: string, enum: [open, paid]}
      payment: {type: Payment, required: false}
      category: {type: Category, required: false}
      note: {type: string, nullable: true, required: false, max_length: 5}
      placed: {type: string, format: date-time, required: false}
      due: {type: string, format: date, required: false}
      token: {type: string, format: uuid, required: false}
      receipt: {type: bytes, required: false}
      extra: {type: any, required: false}
      counts: {type: object, values: {type: integer, min: 0}, required: false}
      labels: {type: object, properties: {main: {type: string}}, values: {type: string}, required: false}
      tree: {type: Tree, required: false}
