spec: gx/api@v1
name: stripe
description: Customers of a Stripe account.
base_url: https://api.stripe.com/v1
secrets:
  STRIPE_SECRET_KEY: {header: "Authorization: Bearer {value}"}
types:
  Customer:
    type: object
    properties:
      id: {type: string}
      email: {type: string, required: false}
      name: {type: string, required: false}
      livemode: {type: boolean}
  Problem:
    type: object
    properties:
      error:
        type: object
        properties:
          type: {type: string}
          code: {type: string, required: false}
          message: {type: string, required: false}
errors: {schema: {type: Problem}, message: error.message}
