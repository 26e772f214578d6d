spec: gx/api@v1
name: shop
description: An API that fails now and then.
base_url: {from: SHOP_URL}
secrets:
  SECRET: {oauth2: {token_url: /token, client_id: soak}}
limits: {timeout: 1s}
inputs: {call: {type: integer}}
types:
  Echo: {type: object, properties: {call: {type: integer}, row: {type: integer}}}
