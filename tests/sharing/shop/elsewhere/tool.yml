description: Calls another host than its API's.
network: {allow: [files.example.com, 203.0.113.0/24]}
secrets:
  FILES_KEY: {hosts: [files.example.com, 203.0.113.10], query: key}
request: {method: GET, url: "https://files.example.com/{id}"}
