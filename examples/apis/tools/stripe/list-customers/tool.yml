description: Lists Stripe customers, newest first.
read_only: true
inputs:
  email: {type: string, max_length: 512, required: false, description: "Only those with exactly this address"}
  limit: {type: integer, min: 1, max: 100, default: 50}
  starting_after: {type: string, required: false, description: The id of the last customer of the page before}
request:
  method: GET
  path: /customers
  query: {email: "{email}", limit: "{limit}", starting_after: "{starting_after}"}
paging: {cursor: "data[-1].id", input: starting_after, items: data, more: has_more}
response:
  pick: "data[].{id: id, email: email, name: name, livemode: livemode}"
output:
  as: customers
  schema: {type: array, items: {type: Customer}}
tests:
  - name: a further page is announced
    input: {limit: 1, starting_after: cus_first}
    reply: {json: {object: list, has_more: true, data: [{id: cus_second, email: null, name: Example Ltd, livemode: false}]}}
    expect:
      request: {url: "/customers?limit=1&starting_after=cus_first"}
      rows: 1
      contains: more
