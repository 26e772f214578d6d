description: Revokes the access token that it is sent with.
secrets:
  CLIENT_SECRET: {oauth2: {token_url: /token, client_id: app, client_auth: body, refresh_token: REFRESH_TOKEN}}
request: {method: DELETE, path: /me}
