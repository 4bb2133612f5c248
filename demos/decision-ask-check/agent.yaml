# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful assistant. When the user tells you to ask another agent, use ask_agent.
tools: [ask_agent]
displayHooks: true
agents:
  researcher: { config: agent.researcher.yaml, description: Looks up technical facts }
hooks:
  postAsk:
    - command: mm check on-topic
      timeout: 20s
