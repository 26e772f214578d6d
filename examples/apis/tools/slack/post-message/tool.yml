description: Posts a message to a Slack channel or thread, as the bot.
inputs:
  channel: {type: string, description: "The channel's id, e.g. C0EXAMPLE01"}
  text: {type: string, min_length: 1, max_length: 4000}
  thread_ts: {type: string, pattern: '^\d+\.\d+$', required: false, description: The ts of the message to reply under}
request:
  method: POST
  path: /chat.postMessage
  headers: {Content-Type: application/json; charset=utf-8}
  body: {channel: "{channel}", text: "{text}", thread_ts: "{thread_ts}"}
response:
  pick: "{channel: channel, ts: ts}"
tests:
  - name: posted
    input: {channel: C0EXAMPLE01, text: Deployed, thread_ts: 1767000000.000100}
    reply: {json: {ok: true, channel: C0EXAMPLE01, ts: "1767000001.000200"}}
    expect:
      request: {body: {channel: C0EXAMPLE01, text: Deployed, thread_ts: "1767000000.000100"}}
      contains: "1767000001.000200"
  - name: a failure inside a 200
    input: {channel: C0NOSUCHONE, text: Deployed}
    reply: {json: {ok: false, error: channel_not_found}}
    expect: {error: true, contains: channel_not_found}
