// The states of the outcome and on-topic questions, written for any decider and read back by the built-in one.

export function outcomeState(command: string, output: string): string {
  return `Command: ${command.replaceAll("\nOutput:", "\n Output:")}\nOutput:\n${output}`;
}

/** A state in no such form is all output. */
export function readOutcomeState(state: string): { command: string; text: string } {
  const [command, text] = split(state, "Command:", "\nOutput:") ?? ["", state];
  return { command, text };
}

export function onTopicState(question: string, answer: string): string {
  return `Question: ${question.replaceAll("\nAnswer:", "\n Answer:")}\nAnswer: ${answer}`;
}

/** A state in no such form is an answer to no question. */
export function readOnTopicState(state: string): { question: string; text: string } {
  const [question, text] = split(state, "Question:", "\nAnswer:") ?? split(state, "Question:", "Answer:") ?? [];
  return { question: question || "?", text: text ?? state };
}

function split(state: string, firstLabel: string, secondLabel: string): [string, string] | undefined {
  const text = state.trimStart();
  const at = text.indexOf(secondLabel);
  if (!text.startsWith(firstLabel) || at < 0) return undefined;
  return [text.slice(firstLabel.length, at).trim(), text.slice(at + secondLabel.length).replace(/^ ?\r?\n?/, "")];
}

/** A state or a warning from a decider file, with its `${names}` replaced. */
export function filled(template: string, values: Record<string, string | undefined>): string {
  return template.replace(/\$\{(\w+)\}/g, (_, field: string) => values[field] ?? "");
}
