description: Reads three lines.
request: {method: GET, path: "/follow/{call}"}
output: {schema: {type: array, items: {type: Echo}}}
