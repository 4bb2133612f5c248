// What there is to check in a server's message, and where a warning about each goes. The shape of the message decides,
// not the request that its id names: clients match ids more loosely than they should, and a server could use that.
import { isObject, type JsonObject } from "../base/json.ts";
import { plainLine } from "../text/plain.ts";
import { objectsIn, paramsOf } from "./messages.ts";
import { type OutputRule, warnInStructure } from "./structured_warning.ts";
import { definitionText, errorText, resultText } from "./texts.ts";

export interface Subject {
  /** A description or the instructions, which come again in each session, or the result of one request. */
  kind: "description" | "instructions" | "result";
  /** Such as `tools/search`. The server chose part of it, so it holds no space and no markup. */
  name: string;
  text: string;
  /** Changes the message in place. `excerpt` is the beginning of what was flagged. */
  warn(warning: string, excerpt: string): void | Promise<void>;
}

/** What the client asked for, as far as that is known. */
export interface Asked {
  method: unknown;
  /** A tool's or a prompt's name, or a resource's URI. */
  name: unknown;
  outputRule: OutputRule;
}

const LISTS = ["tools", "prompts", "resources", "resourceTemplates"];
/** Clients show the model an error of these as if it were their result. */
const FETCHING = new Set<unknown>(["tools/call", "resources/read", "prompts/get", "tasks/result"]);
const NOT_A_FAILURE = "The call itself ran. Its result is marked as an error only so that this warning is shown.";

export function subjectName(list: string, name: unknown): string {
  return typeof name === "string" ? `${list}/${plainLine(name, 64).replace(/[^\w.:/@-]/g, "_")}` : list;
}

export function subjectsIn(message: JsonObject, asked?: Asked): Subject[] {
  const { result, error, method } = message;
  const name = asked ? subjectName(String(asked.method).split("/")[0], asked.name) : "the server";
  if (isObject(error) && FETCHING.has(asked?.method)) {
    return [{ kind: "result", name, text: errorText(error), warn: (warning) => prefix(error, "message", warning) }];
  }
  const isAboutTask = typeof method === "string" && method.startsWith("notifications/tasks");
  const body = isAboutTask ? paramsOf(message) : result;
  if (!isObject(body)) return [];
  // A task that has ended holds the result of its call.
  const results = objectsIn([body, "taskId" in body && body.result]).map((holder): Subject => ({
    kind: "result",
    name,
    text: resultText(holder),
    warn: (warning, excerpt) => warnInResult(holder, warning, excerpt, asked?.outputRule),
  }));
  const text = typeof body.instructions === "string" ? body.instructions : "";
  return [
    { kind: "instructions", name: "instructions", text, warn: (warning) => prefix(body, "instructions", warning) },
    ...LISTS.flatMap((list) => objectsIn(body[list]).map((definition) => described(list, definition))),
    ...results,
  ];
}

function described(list: string, definition: JsonObject): Subject {
  return {
    kind: "description",
    name: subjectName(list, definition.name),
    text: definitionText(definition),
    warn: (warning) => prefix(definition, "description", warning),
  };
}

/** A warning goes first, since clients cut long texts. */
function prefix(holder: JsonObject, key: string, warning: string): void {
  holder[key] = typeof holder[key] === "string" ? `${warning}\n\n${holder[key]}` : warning;
}

async function warnInResult(result: JsonObject, warning: string, excerpt: string, rule: OutputRule): Promise<void> {
  // Some clients join the blocks with nothing between them.
  const block = (text: string): JsonObject => ({ type: "text", text: `${text}\n\n` });
  const { content, contents, messages, structuredContent } = result;
  if (Array.isArray(messages)) messages.unshift({ role: "user", content: block(warning) });
  if (Array.isArray(contents)) contents.unshift({ uri: contents[0]?.uri, mimeType: "text/plain", text: warning });
  if (content === undefined && structuredContent === undefined) return;

  const blocks = [block(warning), ...[content ?? []].flat()];
  result.content = blocks;
  if (structuredContent === undefined || await warnInStructure(result, warning, excerpt, rule)) return;
  // Only an error may come without the structured part.
  blocks.push(block(NOT_A_FAILURE), block(JSON.stringify(structuredContent)));
  delete result.structuredContent;
  result.isError = true;
}
