description: Says which user is calling.
secrets:
  CLIENT_SECRET: {oauth2: {token_url: /token, client_id: app, client_auth: body, refresh_token: REFRESH_TOKEN}}
request: {method: GET, path: /me}
