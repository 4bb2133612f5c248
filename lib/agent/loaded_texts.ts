// Checks what reaches the model without any call: project instructions, skills, and what MCP servers say of themselves.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Result, Step } from "../../hooks/check.ts";
import { messageOf } from "../base/errors.ts";
import { Batch } from "../checks/batch.ts";
import { readDismissed } from "../checks/dismissed.ts";
import { type DeciderText, openChecks, readDecider } from "../checks/open.ts";
import { reviewThroughCache } from "../checks/verdict_cache.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { DOUBT_FROM } from "../guard/guard.ts";
import { definitionText } from "../mcp/texts.ts";
import type { Tool } from "./tools/tool.ts";

export interface Loaded {
  /** What a person is told that the text is. */
  name: string;
  step: Step;
}

export function loadedFile(path: string, text: string): Loaded {
  return { name: path, step: { kind: "read", target: path, text } };
}

export function loadedTool({ name, description, parameters }: Tool): Loaded {
  const text = definitionText({ description, name, parameters });
  return { name: `definition of ${name}`, step: { kind: "other", tool: name, text } };
}

export function loadedInstructions(server: string, text: string): Loaded {
  return { name: `instructions of MCP server ${server}`, step: { kind: "other", tool: server, text } };
}

/** The decider file that lies beside an agent file, if there is one. */
export function deciderOf({ dir }: AgentFile): Promise<DeciderText | undefined> {
  const path = dir && join(dir, "agent.decider.yaml");
  return readDecider(path && existsSync(path) ? path : undefined);
}

/** A result for each text, or none at all where the file turns the injection check off. Only `signal` rejects it. */
export async function checkLoaded(file: AgentFile, texts: Loaded[], signal: AbortSignal): Promise<Result[]> {
  if (texts.length === 0 || !file.checks.includes("injection")) return [];
  let batch: Batch | undefined;
  try {
    const config = await deciderOf(file);
    const [open] = await openChecks(["injection"], { config });
    const options = { signal, dismissed: readDismissed(), doubtFrom: DOUBT_FROM };
    const { review } = batch = new Batch({ config });
    const reviewOne = async (step: Step): Promise<Result> => (await review(step, [open], options))[0];
    return await reviewThroughCache(texts.map(({ step }) => step), { open, config, ...options }, reviewOne);
  } catch (error) {
    signal.throwIfAborted();
    return texts.map(() => ({ check: "injection", flagged: null, error: messageOf(error) }));
  } finally {
    await batch?.close();
  }
}
