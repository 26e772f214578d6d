description: Calls another host than its API's.
network: {allow: [files.example.com]}
request: {method: GET, url: "https://files.example.com/{id}"}
