# With no baseUrl, the built-in model answers. Add one to ask a decision server instead.
decision:
  questions:
    on_topic:
      type: noul
      instructions: The answer addresses the question that was asked.
