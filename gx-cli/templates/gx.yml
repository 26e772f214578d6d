# What a tool gets where its tool.yml is silent.
defaults:
  output: toon
  timeout: 30s
