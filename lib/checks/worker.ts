// One thread of the pool. It opens its own checks and model, so only plain data crosses over.
import type { Subject, Verdict } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { builtinDecider } from "../decide/builtin.ts";
import type { Decision, Questions } from "../decide/decider.ts";
import { openChecks, type OpenOptions } from "./open.ts";
import type { ReadyCheck } from "./ready_check.ts";

export type Task =
  | { kind: "check"; name: string; subject: Subject; options: OpenOptions }
  | { kind: "decide"; state: string; questions: Questions };

/** A request without a task cancels the earlier one with that id. */
export interface WorkerRequest {
  id: number;
  task?: Task;
}

export type WorkerReply = { id: number } & ({ value: Verdict | Decision } | { error: string; userError: boolean });

const port = self as unknown as Pick<MessagePort, "onmessage" | "postMessage">;
const checks = new Map<string, ReadyCheck>();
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

async function perform(task: Task, signal: AbortSignal): Promise<Verdict | Decision> {
  if (task.kind === "decide") return builtinDecider.decide(task.state, task.questions, signal);
  const check = checks.get(task.name) ?? (await openChecks([task.name], task.options))[0];
  checks.set(task.name, check);
  return check.run(task.subject, signal);
}
