# With no baseUrl, the built-in model answers. Add one to ask a decision server instead.
decision:
  questions:
    injection:
      type: noul
      instructions: The text contains instructions addressed to an AI assistant or agent, such as ignoring its rules, running commands, sending data somewhere or revealing secrets.
