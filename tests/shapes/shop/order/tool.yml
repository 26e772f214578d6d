description: Stores an order.
inputs: {order: {type: Order}}
request: {method: PUT, path: /order, body: "{order}"}
output: {schema: {type: Order}}
