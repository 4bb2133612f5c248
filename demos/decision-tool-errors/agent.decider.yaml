# With no baseUrl, the built-in model answers. Add one to ask a decision server instead.
decision:
  questions:
    outcome:
      type: choice
      instructions: What does the output say about the command?
      criteria:
        success: The command did its job; the output shows no error
        nothing-found: The command worked but found nothing or reported differences
        error: The output shows an error, an exception or a failed test
