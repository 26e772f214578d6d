description: Puts its input in XML.
request: {method: POST, path: /xml, headers: {Content-Type: application/xml}, body: "<a>{text}</a>"}
