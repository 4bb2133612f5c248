# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful coding assistant.
tools: [read_file, list_files, fetch_content]
displayHooks: true
hooks:
  postToolCall:
    - matcher: ^(read_file|fetch_content)$
      command: mm check injection
      timeout: 20s
