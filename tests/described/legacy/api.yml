spec: gx/api@v1
name: legacy
openapi: swagger.json
base_url: https://api.example.com/old
secrets:
  LEGACY_TOKEN: {header: "Authorization: Bearer {value}", scheme: user, replaces: [token]}
