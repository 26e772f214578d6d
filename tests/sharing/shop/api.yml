spec: gx/api@v1
name: shop
base_url: https://api.example.com/v1/
secrets:
  TOKEN: {header: "Authorization: Bearer {value}"}
  SIGNATURE: {}
headers: {Content-Type: application/x-www-form-urlencoded, X-Store: "{store}"}
query: {version: 2, lang: en}
inputs:
  id: {type: integer}
  unnamed: {type: string}
  store: {type: string, default: main}
limits: {timeout: 5s}
