spec: gx/api@v1
name: slack
description: Channels and messages of a Slack workspace.
base_url: https://slack.com/api
secrets:
  SLACK_BOT_TOKEN: {header: "Authorization: Bearer {value}"}
response:
  # Slack answers a failure with status 200.
  error: "!ok && (error || 'Slack gave no reason')"
