description: Sends a map under the form type of its API.
inputs: {tags: {type: array, items: {type: string}}}
request: {method: POST, path: /items, body: {tag: "{tags}", meta: {tags: "{tags}", rows: [{n: 1.10}]}}}
tests:
  - input: {tags: [a, b]}
    reply: {}
    expect:
      request: {body: tag=a&tag=b&meta%5Btags%5D%5B0%5D=a&meta%5Btags%5D%5B1%5D=b&meta%5Brows%5D%5B0%5D%5Bn%5D=1.10}
