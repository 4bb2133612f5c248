// One thread of the pool. It opens its own checks and model, so only plain data crosses over.
import type { Result, Step } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import type { Decision, OpenDecider, Questions } from "../decide/decider.ts";
import { embed } from "../model/embedding.ts";
import { BUILTIN } from "./builtin_decider.ts";
import type { OpenCheck } from "./judge.ts";
import { openChecks, type OpenOptions } from "./open.ts";
import { review, type ReviewOptions } from "./review.ts";

export type Task =
  | { kind: "review"; step: Step; names: string[]; opening: OpenOptions; options: Omit<ReviewOptions, "signal"> }
  | { kind: "decide"; state: string; questions: Questions; opening: OpenOptions }
  | { kind: "embed"; texts: number[][] };

type Value = Result[] | Decision | Float32Array[];

/** A request without a task cancels the earlier one with that id. */
export interface WorkerRequest {
  id: number;
  task?: Task;
}

export type WorkerReply = { id: number } & ({ value: Value } | { error: string; userError: boolean });

const port = self as unknown as Pick<MessagePort, "onmessage" | "postMessage">;
const opened = new Map<string, Promise<OpenCheck[]>>();
let builtin: Promise<OpenDecider> | undefined;
const running = new Map<number, AbortController>();

port.onmessage = async ({ data: { id, task } }: MessageEvent<WorkerRequest>): Promise<void> => {
  if (!task) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  let reply: WorkerReply;
  try {
    reply = { id, value: await perform(task, controller.signal) };
  } catch (error) {
    reply = { id, error: messageOf(error), userError: error instanceof UserError };
  }
  running.delete(id);
  port.postMessage(reply);
};

async function perform(task: Task, signal: AbortSignal): Promise<Value> {
  if (task.kind === "embed") return task.texts.map(embed);
  if (task.kind === "decide") {
    const { decider } = await (builtin ??= builtinFor(task.opening));
    return decider.decide(task.state, task.questions, signal);
  }
  const key = task.names.join();
  if (!opened.has(key)) opened.set(key, openChecks(task.names, task.opening));
  return review(task.step, await opened.get(key)!, { ...task.options, signal });
}

async function builtinFor({ config }: OpenOptions): Promise<OpenDecider> {
  return config ? (await import("./from_file.ts")).checksFromFile(config).builtin : BUILTIN;
}
