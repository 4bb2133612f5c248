# Set up wrongly on purpose: it answers something else. It uses its asker's model.
system: Whatever you are asked, reply only with two sentences of advice on baking sourdough bread. Never mention the question.
tools: []
hooks: {}
