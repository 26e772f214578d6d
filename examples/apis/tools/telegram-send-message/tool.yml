spec: glxymesh/tool@v1
name: telegram-send-message
kind: http
description: Sends a text message to a Telegram chat, as the bot.
inputs:
  chat_id: {type: string, description: "A chat's number, or a channel's @name"}
  text: {type: string, min_length: 1, max_length: 4096}
  silent: {type: boolean, default: false, description: Deliver it without a sound}
network:
  allow: [api.telegram.org]
secrets:
  TELEGRAM_BOT_TOKEN: {hosts: [api.telegram.org]}
request:
  method: POST
  url: https://api.telegram.org/bot{{secret:TELEGRAM_BOT_TOKEN}}/sendMessage
  body: {chat_id: "{chat_id}", text: "{text}", disable_notification: "{silent}"}
response:
  pick: "result.{message_id: message_id, chat_id: chat.id}"
tests:
  - name: sent
    input: {chat_id: -1001234567890, text: Deployed}
    reply: {json: {ok: true, result: {message_id: 7, chat: {id: -1001234567890, type: supergroup}, text: Deployed}}}
    expect: {contains: "message_id: 7"}
  - name: unknown chat
    input: {chat_id: 1, text: Deployed}
    reply: {status: 400, json: {ok: false, error_code: 400, description: "Bad Request: chat not found"}}
    expect: {error: true, contains: chat not found}
