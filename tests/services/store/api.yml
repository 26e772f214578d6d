spec: gx/api@v1
name: store
description: Things and files, at a base URL that is looked up.
base_url: {from: STORE_URL, default: "https://api.example.com/v1"}
secrets:
  HEADER_KEY: {header: "X-Api-Key: {value}"}
errors: {message: message}
limits: {timeout: 120s}
