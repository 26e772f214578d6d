openapi: 3.2.0
security: [{bearer: []}]
paths:
  /json:
    get:
      operationId: readJson
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}}
    post:
      operationId: writeJson
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
  /xml:
    get:
      operationId: readXml
      responses: {200: {content: {application/xml: {schema: {$ref: "#/components/schemas/Book"}}}}}
    post:
      operationId: writeXml
      requestBody: {required: true, content: {application/xml: {schema: {$ref: "#/components/schemas/Book"}}}}
  /form:
    post:
      operationId: writeForm
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/Book"}
            encoding: {entries: {style: deepObject, explode: true}}
  /pages:
    get:
      operationId: readPages
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}}
  /lines:
    get:
      operationId: readLines
      responses: {200: {content: {application/x-ndjson: {itemSchema: {$ref: "#/components/schemas/Entry"}}}}}
  /events:
    get:
      operationId: readEvents
      responses: {200: {content: {text/event-stream: {schema: {$ref: "#/components/schemas/Entry"}}}}}
  /file:
    get:
      operationId: readFile
      responses: {200: {content: {application/pdf: {}}}}
    post:
      operationId: writeParts
      requestBody:
        required: true
        content: {multipart/form-data: {schema: {required: [file], properties: {file: {type: string, format: binary}}}}}
    put:
      operationId: writeSigned
      security: [{signed: []}]
      requestBody: {required: true, content: {application/octet-stream: {}}}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    signed: {type: apiKey, in: header, name: Authorization}
  schemas:
    Book:
      required: [entries]
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        next: {type: string}
    Entry:
      required: [id, state, booked, amount, party]
      properties:
        id: {type: string, pattern: "^e[0-9]+$"}
        state: {enum: [open, settled, void]}
        booked: {type: string, format: date-time}
        amount: {type: number, format: decimal}
        memo: {type: [string, "null"]}
        party: {oneOf: [{$ref: "#/components/schemas/Person"}, {$ref: "#/components/schemas/Firm"}]}
    Person: {required: [kind, name], properties: {kind: {enum: [person]}, name: {type: string}}}
    Firm: {required: [kind, register], properties: {kind: {enum: [firm]}, register: {type: string}}}
