spec: glxymesh/tool@v1
name: in-process
kind: function
description: Does nothing but give its input back.
inputs: {text: {type: string}}
