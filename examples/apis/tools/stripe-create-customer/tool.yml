spec: glxymesh/tool@v1
name: stripe-create-customer
kind: http
description: Creates a Stripe customer. With the same idempotency_key, a second call creates nothing.
inputs:
  email: {type: string, pattern: "^[^@ ]+@[^@ ]+$", max_length: 512, description: e.g. billing@example.com}
  name: {type: string, required: false}
  locales: {type: array, items: {type: string}, required: false, description: 'Preferred languages, e.g. ["de", "en"]'}
  order_id: {type: string, required: false, description: Kept in the customer's metadata}
  idempotency_key: {type: string, required: false, max_length: 255}
network:
  allow: [api.stripe.com]
secrets:
  STRIPE_SECRET_KEY: {hosts: [api.stripe.com], header: "Authorization: Bearer {value}"}
request:
  method: POST
  url: https://api.stripe.com/v1/customers
  headers: {Idempotency-Key: "{idempotency_key}"}
  form:
    email: "{email}"
    name: "{name}"
    preferred_locales[]: "{locales}"
    metadata[order_id]: "{order_id}"
response:
  pick: "{id: id, email: email, live: livemode}"
output:
  schema:
    type: object
    properties:
      id: {type: string}
      email: {type: string}
      live: {type: boolean}
tests:
  - name: created
    input: {email: billing@example.com, locales: [de, en], order_id: 007}
    reply: {json: {id: cus_example, object: customer, email: billing@example.com, livemode: false}}
    expect: {contains: "id: cus_example"}
  - name: a refusal is explained
    input: {email: billing@example.com}
    reply: {status: 400, json: {error: {type: invalid_request_error, message: Invalid email address}}}
    expect: {error: true, contains: Invalid email address}
  - name: not an address
    input: {email: billing}
    expect: {error: true, contains: pattern}
