description: Sends XML with values where a warning advises raw.
inputs: {text: {type: string}}
request:
  method: POST
  path: /items
  headers: {Content-Type: application/xml}
  body: <a b="{text}">${text:raw} '{text:raw}'</a>
tests:
  - name: a value writes no markup
    input: {text: '"<'}
    reply: {}
    expect:
      request:
        body: <a b="&quot;&lt;">$&quot;&lt; '&quot;&lt;'</a>
