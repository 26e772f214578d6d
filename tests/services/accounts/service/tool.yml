description: Says which service is calling.
secrets:
  CLIENT_SECRET: {oauth2: {token_url: /token, client_id: "service:1", scopes: [read]}}
request: {method: GET, path: /me}
