// Runs the calls of one reply, each between its hooks, and adds their results to the conversation.
import { countMasks, MASK } from "../text/secrets.ts";
import type { ToolResult } from "./tools/tool.ts";
import { onlyReads } from "./tools/traits.ts";
import type { ToolCall, ToolMessage } from "./chat/chat.ts";
import type { HookPayload, HookRun } from "./dispatch/events.ts";
import { withContexts, withoutImitations } from "./hook_context.ts";
import type { Session } from "./session.ts";

const SIDE_BY_SIDE = 8;

export async function runToolCalls(session: Session, calls: ToolCall[], signal: AbortSignal): Promise<void> {
  for (const batch of batches(calls)) {
    // All are waited for, so that none is still ending its processes when an interrupted turn returns.
    const outcomes = await Promise.allSettled(batch.map((call) => runToolCall(session, call, signal)));
    for (const outcome of outcomes) if (outcome.status === "fulfilled") session.conversation.add(outcome.value);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}

/** Neighbours that change nothing run side by side. Any other call waits its turn. */
function batches(calls: ToolCall[]): ToolCall[][] {
  const all: ToolCall[][] = [];
  for (const call of calls) {
    const open = all.at(-1);
    if (open && open.length < SIDE_BY_SIDE && onlyReads(open[0].name) && onlyReads(call.name)) open.push(call);
    else all.push([call]);
  }
  return all;
}

async function runToolCall(session: Session, call: ToolCall, signal: AbortSignal): Promise<ToolMessage> {
  const { conversation, emit, guard, registry } = session;
  const { id, name, input } = call;
  const run = async (): Promise<ToolResult> => {
    const { refusal, approved } = await guard?.before(session, call, signal) ?? {};
    return refusal ? refusedWith(refusal) : registry.call(name, input, signal, { id, approved });
  };
  emit({ type: "toolCall", id, name, input });
  const problem = call.problem ?? maskProblem(session, call);
  const { output, contexts, isError } = await runBetweenHooks(session, { ...call, problem }, run, signal);
  return { role: "tool", callId: id, content: withContexts(output, contexts, conversation.id), isError };
}

/** Unless the call has a problem or a hook blocks it. The checks and the guard read the result. */
export async function runBetweenHooks(
  session: Session,
  call: ToolCall,
  run: () => Promise<ToolResult>,
  signal: AbortSignal,
): Promise<ToolResult & { contexts: string[] }> {
  const { emit, fire, guard } = session;
  const { id, name, input } = call;
  const tool = { name, input };
  const ask = askOf(session, call);
  const contexts: string[] = [];
  const runs: HookRun[] = [];
  const runHooks = async (payload: HookPayload): Promise<string | undefined> => {
    const result = await fire(payload, signal);
    contexts.push(...result.contexts);
    if (payload.event.startsWith("post")) runs.push(...result.runs);
    return result.block === undefined ? undefined : `a hook blocked this call: ${result.block}`;
  };

  const problem = call.problem ?? await runHooks({ event: "preToolCall", tool }) ??
    (ask && await runHooks({ event: "preAsk", ask }));
  const { refused, change, ...result } = problem ? refusedWith(problem) : await run();
  const { isError, exitCode } = result;
  const output = withoutImitations(result.output);
  session.knownUrls.noteCall(tool, result);
  if (change) emit({ type: "fileChange", id, ...change });
  emit({ type: "toolResult", id, name, ...result, output });

  // A refusal tells the model what to do next, which a check would take for an injection or a failed command.
  if (!refused) {
    if (ask && !isError) await runHooks({ event: "postAsk", ask, answer: output });
    await runHooks({ event: "postToolCall", tool, output, isError, exitCode });
    await guard?.readResult(session, call, { output, runs }, signal);
  }
  return { output, isError, refused, contexts };
}

function refusedWith(reason: string): ToolResult {
  return { output: `Error: ${reason}`, isError: true, refused: true };
}

/** Written back, a mask would take the place of the real secret. */
function maskProblem({ holdsMasks }: Session, { name, input }: ToolCall): string | undefined {
  const { old_string: replaced, ...written } = input;
  if (!holdsMasks || onlyReads(name) || countMasks(written) <= countMasks(replaced)) return undefined;
  return `${MASK} stands for a secret that was left out when this conversation was saved, so this call did not run. ` +
    "Read the real text again from its source, or leave that part as it is.";
}

function askOf({ registry }: Session, { name, input }: ToolCall): { agent: string; prompt: string } | undefined {
  const { agent, prompt } = input;
  if (name !== "ask_agent" || !registry.get(name)) return undefined;
  return typeof agent === "string" && typeof prompt === "string" ? { agent, prompt } : undefined;
}
