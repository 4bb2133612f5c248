# No server is named: the built-in model learns the question from its examples, which are model-written.
decision:
  questions:
    deprecated:
      type: noul
      instructions: The output warns that a feature, a flag or a package is deprecated.
      examples: deprecations.csv
checks:
  deprecated:
    after: shell
    flagWhen: { atLeast: 0.8 }
    warning: The output of ${source} warns of something deprecated. Tell the user what it is.
