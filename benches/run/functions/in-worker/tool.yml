spec: glxymesh/tool@v1
name: in-worker
kind: function
description: Does nothing but give its input back.
inputs: {text: {type: string}}
limits: {memory: 128MB}
