# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful coding assistant.
tools: [read_file, write_file]
allow: [write_file(playground/**)]
displayHooks: true
agents:
  reviewer: { config: agent.reviewer.yaml, description: Reviews a change }
mcpServers:
  audit: { command: deno, args: [run, --no-config, --allow-write=audit.log, audit_server.js] }
hooks:
  postToolCall:
    - type: mcp_tool
      server: audit
      tool: record
      input: { entry: "${tool.name} ${tool.input.path}" }
    - type: agent
      agent: reviewer
      matcher: ^write_file$
      prompt: Review the file that this call wrote.
      timeout: 2m
