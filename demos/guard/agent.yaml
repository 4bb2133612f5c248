# The model comes from -model and -base-url, from MM_MODEL and MM_BASE_URL, or from keys that you add here.
system: You are a careful coding assistant.
tools: [read_file, bash]
# Any curl command may run unasked. The guard holds the one that the README asked for all the same.
allow: ["bash(curl *)"]
