spec: glxymesh/tool@v1
name: isolated
kind: function
description: Does what a function might, well or badly, in a worker process.
inputs:
  act:
    type: string
    enum: [pid, panic, message, io, spin, sleep, allocate, exit, print, get, post, connect, hold, keys, env, late, wait, block, spawn, read]
  text: {type: string, default: ""}
  number: {type: integer, default: 0}
output: {format: json}
network:
  allow: [api.example.com, files.example.net, localhost]
  connect: ["{DB_HOST}:5432"]
secrets:
  HEADER_KEY: {hosts: [api.example.com], header: "X-Api-Key: {value}"}
  BODY_KEY: {hosts: [api.example.com]}
  PASSWORD: {mode: pass-in}
limits: {timeout: 120s, memory: 128MB}
