description: Picks fields by name alone.
request: {method: GET, path: /picked}
response: {pick: "items[].{by: user.login, number: number, title: title, user: user.id}"}
output:
  schema:
    type: array
    items:
      type: object
      properties:
        number: {type: integer}
        title: {type: string, default: untitled}
        by: {type: string, nullable: true}
        user: {type: integer, required: false}
