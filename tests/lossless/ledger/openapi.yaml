openapi: 3.1.0
info: {title: A made-up ledger, version: "1"}
paths:
  /account:
    get:
      operationId: getAccount
      responses:
        200: &account {description: ok, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
        402: {description: unpaid, content: {application/json: {schema: {$ref: "#/components/schemas/Unpaid"}}}}
        409: {description: busy, content: {application/json: {schema: {$ref: "#/components/schemas/Conflict"}}}}
        5XX: {description: down, content: {application/json: {schema: {$ref: "#/components/schemas/Outage"}}}}
    put:
      operationId: putAccount
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Account"}}}}
      responses: &done {204: {description: done}}
    patch:
      operationId: patchAccount
      requestBody:
        required: true
        content: {application/merge-patch+json: {schema: {$ref: "#/components/schemas/Account"}}}
      responses: *done
  /moves:
    get:
      operationId: listMoves
      responses:
        200:
          description: ok
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Move"}}}}
    post:
      operationId: addMove
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Move"}}}}
      responses: *done
  /payments:
    post:
      operationId: pay
      parameters:
        - {name: limit, in: query, schema: {type: number, format: decimal}}
        - {name: id, in: query, schema: {type: number}}
        - {name: pin, in: header, schema: {type: string, format: password}}
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Method"}}}}
      responses:
        200: {description: paid, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        202: {description: queued, content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
  /notices:
    post:
      operationId: notify
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - {required: [mail], properties: {mail: {type: string}}}
                - required: [phone]
                  properties: {phone: {type: string}}
                  if: {properties: {phone: {const: "0"}}}
                  then: {properties: {extension: {type: string}}}
      responses:
        200:
          description: ok
          content:
            application/json:
              schema:
                oneOf:
                  - {title: First, properties: {version: {const: 1}}}
                  - {title: Second, properties: {version: {const: 2}}}
  /sessions:
    get:
      operationId: listSessions
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        200:
          description: ok
          content:
            application/json:
              schema:
                properties:
                  sessions: {type: array, items: {$ref: "#/components/schemas/Session"}}
                  next: {type: string}
  /sessions/live:
    get:
      operationId: watchSessions
      responses:
        200: {description: ok, content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Session"}}}}
  /session:
    get:
      operationId: getSession
      responses:
        200: {description: ok, content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
  /pets:
    post:
      operationId: addPets
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                pet: {$ref: "#/components/schemas/Pet"}
                toy: {$ref: "#/components/schemas/Toy"}
      responses: *done
components:
  schemas:
    Pet:
      properties: {kind: {type: string, enum: [guinea_pig, goldfish]}}
      discriminator: {propertyName: kind}
    GuineaPig: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {fur: {type: string}}}]}
    Goldfish: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {fins: {type: integer}}}]}
    Parrot: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {words: {type: integer}}}]}
    Toy:
      oneOf: [{title: Round, allOf: [{$ref: "#/components/schemas/Ball"}]}, {$ref: "#/components/schemas/Rope"}]
      discriminator: {propertyName: kind}
    Ball: {properties: {size: {type: integer}}}
    Rope: {properties: {size: {type: integer}, knots: {type: integer}}}
    Account:
      type: object
      required: [name, owners]
      properties:
        name: {type: string}
        owners: {type: array, items: {type: string}}
        balance: {type: number, format: decimal}
        fee: {type: string, format: decimal}
        rate: {type: number}
        serial: {type: number, format: int64}
        visits: {type: [integer, string], pattern: '^-?(?:0|[1-9]\d*)$'}
        opened: {type: string, format: date-time}
        rights: {type: string, enum: [Read, Write], x-enumFlags: true}
        logo: {type: string, format: byte}
        notes: {}
        password: {type: string, format: password, maxLength: 30}
        motto: {type: string, maxLength: 20}
        recovery_codes: {type: array, items: {type: string}, writeOnly: true}
        labels: {type: object, additionalProperties: {type: string}}
        limits: {required: [daily], properties: {daily: {type: integer}}}
    Unpaid: {properties: {message: {type: string}}}
    Conflict: {properties: {message: {type: string}}}
    Outage: {properties: {message: {type: string}}}
    Receipt: {properties: {id: {type: string}}}
    Ticket: {properties: {id: {type: string}}}
    Session: {properties: {token: {type: string}, copy: {type: string, format: byte}, uses: {type: integer}}}
    Move:
      required: [kind]
      properties: {kind: {type: string}}
      discriminator: {propertyName: kind}
    Deposit: {allOf: [{$ref: "#/components/schemas/Move"}]}
    Refund: {allOf: [{$ref: "#/components/schemas/Move"}, {properties: {reason: {type: string}}}]}
    Chargeback: {allOf: [{$ref: "#/components/schemas/Refund"}], x-ms-discriminator-value: back}
    Transfer:
      allOf: [{$ref: "#/components/schemas/Move"}]
      required: [route]
      properties: {route: {type: string}}
      discriminator: {propertyName: route, mapping: {swift: "#/components/schemas/Wire"}}
    Wire: {allOf: [{$ref: "#/components/schemas/Transfer"}, {properties: {bic: {type: string}}}]}
    Method:
      oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Bank"}, {$ref: "#/components/schemas/Cash"}]
      discriminator:
        propertyName: type
        mapping: {credit: Card, debit: Card, bank: Bank, cash: Cash}
    Card: {required: [type], properties: {type: {type: string}}}
    Bank: {required: [type], properties: {type: {type: string}}}
    Cash: {properties: {till: {type: integer}}}
