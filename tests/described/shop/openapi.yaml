openapi: 3.1.0
info: {title: A made-up shop, version: "1"}
servers: [{url: "https://api.example.com/v1"}]
security: [{key: []}, {bearer: []}]
paths:
  /pets:
    get:
      operationId: listPets
      summary: Lists pets
      description: |
        Text stays text: */ "# \ {x} <b> [link]

            panic!("an indented block");

        ```rust
        panic!("a fenced block");
        ```
      parameters:
        - {name: after, in: query, schema: {type: string}}
        - {name: pageSize, in: query, schema: {type: integer, exclusiveMinimum: 0, maximum: 50, default: 20}}
        - {name: born<, in: query, schema: {type: string, format: date}}
        - {name: born, in: query, schema: {type: string, pattern: "^(?=lookahead)"}}
        - {name: version, in: query, schema: {type: string, enum: [1.10, 2.0]}}
        - {name: debug, in: query, schema: {type: boolean}}
        - {name: X-Version, in: header, required: true, schema: {type: string}}
        - {name: X-Key, in: header, schema: {type: string}}
      responses:
        200:
          content:
            application/xml: {schema: {type: string}}
            application/json:
              schema:
                type: object
                required: [pets]
                properties:
                  pets: {type: array, items: {$ref: "#/components/schemas/Pet"}}
                  next: {type: [string, "null"]}
        default:
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
    post:
      operationId: createPet
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Pet"}}
          application/json: {schema: {$ref: "#/components/schemas/Pet"}}
      responses:
        201: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
        204: {description: It was there already.}
  /owners/{id}#details:
    parameters: [{name: id, in: path, schema: {type: integer, format: uint64}}]
    patch:
      operationId: owners/update
      parameters: [{name: id, in: query, schema: {type: string}}]
      requestBody:
        content: {application/merge-patch+json: {schema: {$ref: "#/components/schemas/Owner"}}}
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Owner"}}}}
  /search?beta=true:
    get:
      operationId: search
      security: []
      parameters:
        - {name: repeated, in: query, schema: &words {type: array, items: {type: string}}}
        - {name: joined, in: query, explode: false, schema: *words}
        - {name: piped, in: query, style: pipeDelimited, schema: *words}
        - {name: deep, in: query, style: deepObject, schema: {$ref: parts/filter.yaml}}
        - {name: spread, in: query, schema: {type: object, additionalProperties: {type: integer}}}
        - {name: json, in: query, content: {application/json: {schema: *words}}}
        - {name: X-Tags, in: header, schema: *words}
      responses: {200: {description: Found.}}
  /shelves/{row}{place}/{+path}:
    get:
      operationId: shelf
      parameters:
        - {name: row, in: path, style: label, schema: {type: integer}}
        - {name: place, in: path, style: matrix, explode: true, schema: *words}
        - {name: theme, in: cookie, schema: {type: string}}
        - {name: size, in: cookie, schema: {type: integer}}
      responses: {200: {description: Found.}}
  /orders:
    post:
      operationId: order
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            encoding: {lines: {style: deepObject}, tags: {style: deepObject}}
            schema:
              properties:
                note: {type: string}
                tags: *words
                lines: {type: array, items: {properties: {pet: {type: integer}}}}
      responses: {200: {description: Done.}}
  /photos:
    post:
      operationId: addPhoto
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {properties: {photo: {type: string, format: binary}, about: {$ref: parts/filter.yaml}}}
      responses: {200: {description: Done.}}
  /photos/{name}:
    servers: [{url: "https://{host}", variables: {host: {default: files.example.net}}}]
    get:
      operationId: getPhoto
      security: [{bearer: []}]
      responses: {200: {content: {image/png: {}}}}
  /health:
    get:
      security: [{key: []}, {}]
      responses: {200: {content: {application/json: {schema: {properties: {state: {type: string}}}}}}}
  /reset:
    delete: {operationId: reset, tags: [Internal], responses: {204: {description: Done.}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    bearer: {type: http, scheme: bearer}
  schemas:
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator: {propertyName: kind, mapping: {cat: "#/components/schemas/Cat"}}
    Animal:
      type: object
      required: [id, kind, name]
      properties:
        id: {type: integer, readOnly: true}
        kind: {type: string}
        name: {type: string, minLength: 1}
        owner: {$ref: "#/components/schemas/nullable-owner"}
    Cat:
      allOf: [{$ref: "#/components/schemas/Animal"}, {properties: {lives: {type: integer}}}]
    Dog:
      allOf:
        - {$ref: "#/components/schemas/Animal"}
        - {properties: {size: {oneOf: [{const: small}, {const: large}]}}}
    Owner:
      type: object
      properties:
        nickname: {anyOf: [{type: string}, {type: "null"}]}
        address: {$ref: "#/components/schemas/nullable-address"}
    nullable-owner: {anyOf: [{$ref: "#/components/schemas/Owner"}, {type: "null"}]}
    address: {type: object, required: [town], properties: {town: {type: string}}}
    nullable-address: {type: object, nullable: true, required: [town], properties: {town: {type: string}}}
    Problem: {type: object, required: [message], properties: {message: {type: string}}}
    Unused: {type: object, properties: {never: {type: string}}}
