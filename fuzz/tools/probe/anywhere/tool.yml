description: Puts its inputs in the path, the query, a header and a JSON body.
inputs: {rest: {type: string, default: a/b}}
request:
  method: PUT
  path: /one/{text}/end/{+rest}
  query: {q: "{text}", sql: "is '{text:double}'", tag: "{tags}", csv: "{tags:csv}", more: "{more}"}
  headers: {X-Text: "<{text}>"}
  body: {text: "{text}", inner: ["<{text}>"], more: "{more}"}
