description: Sends a map as a form.
inputs:
  items: {type: array, items: {type: object, properties: {price: {type: string}, quantity: {type: integer}}}}
  coupon: {type: string, nullable: true, required: false}
request:
  method: POST
  path: /checkout
  headers: {Content-Type: application/x-www-form-urlencoded}
  body: {items: "{items}", coupon: "{coupon}"}
