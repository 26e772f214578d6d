description: Sends XML.
inputs: {text: {type: string}}
request: {method: DELETE, path: /notes, headers: {Content-Type: application/soap+xml}, body: "<note>{text}</note>"}
