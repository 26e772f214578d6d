description: Reads only some fields of a reply.
request: {method: GET, path: /reply}
response: {pick: "[*].{id: id, name: parent.name}"}
