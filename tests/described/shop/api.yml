spec: gx/api@v1
name: shop
openapi: openapi.yaml
overlay: fixes.yml
base_url: {from: SHOP_URL, default: "https://api.example.com/v1"}
servers:
  https://files.example.net: https://files.example.net
secrets:
  SHOP_KEY: {header: "X-Key: {value}", scheme: key}
  SHOP_TOKEN: {header: "Authorization: Bearer {value}", scheme: bearer}
headers: {X-Version: "2"}
exclude: ["tag:internal"]
operations:
  "*-pets": {limits: {timeout: 10s}}
  list-pets:
    paging: {cursor: next, input: after, items: pets}
  get-health: {name: status, response: {pick: state}}
