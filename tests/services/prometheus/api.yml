spec: gx/api@v1
name: prometheus
description: A Prometheus server behind Basic credentials.
base_url: {from: PROMETHEUS_URL}
secrets:
  PROMETHEUS_PASSWORD: {basic: "{PROMETHEUS_USER}:{value}"}
errors: {message: error}
