openapi: 3.2.0
info: {title: A made-up help desk, version: "1"}
paths:
  /by-page:
    get:
      operationId: listByPage
      parameters: &paging
        - {name: page, in: query, schema: {type: integer}}
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: cursor, in: query, schema: {type: string}}
      responses: &page
        200: {description: ok, content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}}
  /by-offset: {get: {operationId: listByOffset, parameters: *paging, responses: *page}}
  /by-cursor: {get: {operationId: listByCursor, parameters: *paging, responses: *page}}
  /search: {post: {operationId: search, parameters: *paging, responses: *page}}
  /by-link:
    get:
      operationId: listByLink
      parameters: *paging
      responses:
        200:
          description: ok
          headers: {Link: {description: The next page, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}
  /required:
    get:
      operationId: listRequired
      parameters: *paging
      responses:
        200:
          description: ok
          content: {application/json: {schema: {allOf: [{$ref: "#/components/schemas/Page"}], required: [rows]}}}
  /chat.post:
    post:
      operationId: chat.post
      responses:
        200:
          description: ok
          content: {application/json: {schema: {required: [ok], properties: {ok: {const: true}, ts: {type: string}}}}}
  /health:
    get:
      operationId: getHealth
      responses:
        200: {description: ok, content: {application/json: {schema: {properties: {ok: {type: boolean}}}}}}
  /tickets:
    delete: {operationId: closeTickets, responses: &done {204: {description: done}}}
    post:
      operationId: openTicket
      parameters: [{name: Idempotency-Key, in: header, required: true, schema: {type: string}}]
      responses: *done
    get:
      operationId: getTicket
      responses:
        200: {description: ok, content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
  /export:
    get:
      operationId: getExport
      parameters: [{name: Range, in: header, schema: {type: string}}]
      responses: {200: {description: ok, content: {"*/*": {}}}}
  /live:
    get:
      operationId: watchTickets
      responses:
        200: {description: ok, content: {text/event-stream: {schema: {$ref: "#/components/schemas/Ticket"}}}}
  /names: {get: {operationId: watchNames, responses: {200: {description: ok, content: {text/event-stream: {}}}}}}
  /jobs:
    get:
      operationId: watchJobs
      responses:
        200:
          description: ok
          content:
            text/event-stream:
              itemSchema:
                oneOf:
                  - properties: {event: {const: opened}, data: &ticket {contentSchema: {$ref: "#/components/schemas/Ticket"}}}
                  - properties: {event: {const: closed}, data: *ticket}
                  - properties: {event: {const: error}, data: {type: string}}
  /auth.revoke: {get: {operationId: auth.revoke, responses: *done}}
  /runs: {get: {operationId: getWorkflowRun, responses: *done}}
  /views: {get: {operationId: views.home, security: [{oauth: ["views:write"]}], responses: *done}}
  /counter: {get: {operationId: getCounter, responses: *done}}
components:
  securitySchemes:
    oauth: {type: oauth2, flows: {}}
  schemas:
    Ticket: {properties: {id: {type: integer}, text: {type: string}}}
    Page:
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Ticket"}}
        next: {type: string}
        signed: {required: [at, by], properties: {at: {type: string, format: date-time}, by: {type: string}}}
