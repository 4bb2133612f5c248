# `--` keeps a file's name from being read as a flag. mm uses all cores by itself.
- id: mm-injection
  name: mm check injection
  description: Look for instructions for an AI that are hidden in a text file
  entry: mm check injection
  args: ["--"]
  language: node
  types: [text]
  require_serial: true

- id: mm-injection-documents
  name: mm check injection (documents)
  description: The same for PDFs, office documents and zip archives
  entry: mm check injection
  args: ["--"]
  language: node
  files: '(?i)\.(pdf|docx|xlsx|pptx|od[tsp]|zip|skill)$'
  require_serial: true
