spec: gx/api@v1
name: accounts
description: An API behind each OAuth 2 grant.
base_url: {from: ACCOUNTS_URL}
output: {format: json}
limits: {timeout: 120s}
