description: Gives a reply as it is.
request: {method: GET, path: /reply}
