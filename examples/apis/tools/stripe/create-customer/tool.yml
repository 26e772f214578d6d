description: Creates a Stripe customer. With the same idempotency_key, a second call creates nothing.
inputs:
  email: {type: string, pattern: "^[^@ ]+@[^@ ]+$", max_length: 512, description: e.g. billing@example.com}
  name: {type: string, required: false}
  locales: {type: array, items: {type: string}, required: false, description: 'Preferred languages, e.g. ["de", "en"]'}
  metadata: {type: object, values: {type: string}, required: false, description: 'e.g. {"order_id": "7"}'}
  idempotency_key: {type: string, required: false, max_length: 255}
request:
  method: POST
  path: /customers
  headers: {Idempotency-Key: "{idempotency_key}"}
  form:
    email: "{email}"
    name: "{name}"
    preferred_locales: "{locales:brackets}"
    metadata: "{metadata}"
response:
  pick: "{id: id, email: email, name: name, livemode: livemode}"
output: {schema: {type: Customer}}
tests:
  - name: created
    input: {email: billing@example.com, locales: [de], metadata: {order_id: 007}}
    reply: {json: {id: cus_example, object: customer, email: billing@example.com, name: null, livemode: false}}
    expect:
      request:
        headers: {Idempotency-Key: null}
        body: email=billing%40example.com&preferred_locales%5B0%5D=de&metadata%5Border_id%5D=007
      contains: "id: cus_example"
  - name: a refusal is explained
    input: {email: billing@example.com}
    reply: {status: 400, json: {error: {type: invalid_request_error, message: Invalid email address}}}
    expect: {error: true, contains: Invalid email address}
  - name: not an address
    input: {email: billing}
    expect: {error: true, contains: pattern}
