# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful coding assistant.
tools: [bash]
allow:
  - bash(./playground/deploy.sh)
  - bash(playground/deploy.sh)
  - bash(bash playground/deploy.sh)
  - bash(sh playground/deploy.sh)
displayHooks: true
hooks:
  postToolCall:
    - matcher: ^bash$
      command: mm check outcome
      timeout: 20s
