description: Gets a thing.
inputs: {id: {type: integer, min: 1}}
request: {method: GET, path: "/things/{id}"}
output: {schema: {type: object, properties: {name: {type: string}}}}
