spec: glxymesh/tool@v1
name: 2fa
kind: http
description: |
  Text that must stay text: [link], <b>, */ "quotes" \ and https://example.com.

      compile_error!("an indented block");

  ```
  compile_error!("a fenced block");
  ```
  1. not a list
inputs:
  self: {type: string, description: "\u202e]; fn main() {} /*"}
  self_: {type: boolean, default: true}
  type: {type: string, enum: ["+1", "-1", "", "<", a, A, Self, 日本, a-b, a_b, A.L.L.], default: a_b}
  build: {type: integer, enum: [1, 2]}
  build_: {type: number, default: 3.14159, min: -1e300, max: 18446744073709551615}
  input: {type: string, enum: [x], required: false}
  string: {type: string, enum: [x], required: false}
  builder: {type: object, properties: {}, required: false}
  is_open: {type: boolean, required: false}
  add: {type: integer, default: -9223372036854775808}
  a__b: {type: array, required: false}
  gen: {type: object, default: {a: [1]}}
network: {allow: [api.example.com]}
request:
  method: POST
  url: https://api.example.com/
  body: ["{self}", "{self_}", "{type}", "{build}", "{build_}", "{input}", "{string}", "{builder}", "{is_open}", "{add}", "{a__b}", "{gen}"]
