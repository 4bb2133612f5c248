// All that a server would tell a model before any tool is called.
import { messageOf } from "../base/errors.ts";
import type { McpClient } from "./client.ts";
import { objectsIn } from "./messages.ts";
import { subjectName } from "./subjects.ts";
import { definitionText, resultText } from "./texts.ts";

export type Surveyed = { name: string; text: string } | { name: string; error: string };

/** What cannot be fetched comes with its error, and the rest still follows. */
export async function* survey(client: McpClient, signal: AbortSignal): AsyncGenerator<Surveyed> {
  const failure = (name: string, error: unknown): Surveyed => {
    signal.throwIfAborted();
    return { name, error: messageOf(error) };
  };
  if (client.instructions) yield { name: "instructions", text: client.instructions };
  for (const list of ["tools", "prompts"] as const) {
    try {
      for (const definition of objectsIn(await client.list(list, signal))) {
        const name = subjectName(list, definition.name);
        yield { name, text: definitionText(definition) };
        // Made-up arguments would mostly be refused.
        if (list !== "prompts" || objectsIn(definition.arguments).some(({ required }) => required)) continue;
        yield await client.getPrompt(String(definition.name), signal).then(
          (prompt) => ({ name: `${name}/messages`, text: resultText(prompt) }),
          (error) => failure(`${name}/messages`, error),
        );
      }
    } catch (error) {
      yield failure(list, error);
    }
  }
}
