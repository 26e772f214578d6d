description: Puts its inputs in a form.
request: {method: POST, path: /form, form: {text: "{text}", tag: "{tags}", more: "{more}"}}
