# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful coding assistant.
tools: [bash]
allow:
  - bash(./playground/build.sh)
displayHooks: true
hooks:
  postToolCall:
    - matcher: ^bash$
      command: mm check deprecated
      timeout: 20s
