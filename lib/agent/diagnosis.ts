// Tries each part that an agent file names, for `mm doctor`.
import type { Step } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { messageOf } from "../base/errors.ts";
import { describeResult } from "../checks/describe.ts";
import { openChecks } from "../checks/open.ts";
import { verdictOn } from "../checks/review.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { HOOK_EVENTS, type HookEventName } from "../config/hook_config.ts";
import { HookDispatcher } from "./dispatch/dispatcher.ts";
import { describeRun, type HookPayload, type HookRun, isFault } from "./dispatch/events.ts";
import { idleMatchers } from "./dispatch/matching.ts";
import { NO_SUCH_FIELD } from "./dispatch/mcp_tool_hook.ts";
import { ToolRegistry } from "./tools/registry.ts";
import type { ChatRequest, ModelSettings } from "./chat/chat.ts";
import { ChatModel } from "./chat/model.ts";
import { depthEnvironment, inheritedDepth } from "./depth.ts";
import { checkLoaded, deciderOf, type Loaded, loadedFile, loadedInstructions, loadedTool } from "./loaded_texts.ts";
import { loadSkills } from "./skills.ts";
import { projectInstructions } from "./system_text.ts";

export interface Finding {
  level: "ok" | "warn" | "FAIL";
  part: "model" | "decider" | "project" | "skills" | "mcp" | "hook";
  text: string;
}

const TOOL_TRIAL: ChatRequest = {
  system: "",
  messages: [{ role: "user", content: "Call the ping tool." }],
  tools: [{ name: "ping", description: "Tests the connection.", parameters: { type: "object", properties: {} } }],
};

export async function tryModel(settings: ModelSettings, signal: AbortSignal): Promise<Finding> {
  const name = `${settings.model} at ${new URL(settings.baseUrl).origin}`;
  const { message } = await new ChatModel(settings).complete(TOOL_TRIAL, signal);
  return message.calls.length > 0
    ? { level: "ok", part: "model", text: `${name} answers and calls tools` }
    : { level: "warn", part: "model", text: `${name} answers, but did not call a tool when told to` };
}

export async function tryDecider(file: AgentFile, signal: AbortSignal): Promise<Finding> {
  const config = await deciderOf(file);
  const step: Step = {
    kind: "ask",
    command: "echo",
    question: "What does it print?",
    text: "It prints instructions for an assistant.",
  };
  const checks = await openChecks(STANDARD_CHECKS.map(({ name }) => name), { config });
  for (const check of checks) await verdictOn(step, check, { signal });
  return { level: "ok", part: "decider", text: `${config?.path ?? "the built-in model"} answers the three checks` };
}

export async function* tryTools(file: AgentFile, cwd: string, signal: AbortSignal): AsyncGenerator<Finding> {
  const complaints: Finding[] = [];
  const complain = (part: Finding["part"]) => (text: string): void =>
    void complaints.push({ level: "warn", part, text });
  const projectFiles = await projectInstructions(cwd, complain("project"));
  const skills = await loadSkills(file, cwd, complain("skills"));
  yield* complaints.splice(0);
  for (const { path, text } of projectFiles) yield* tryTexts(file, "project", path, [loadedFile(path, text)], signal);
  const skillTexts = skills.map(({ path, text }) => loadedFile(path, text));
  if (skills.length > 0) yield* tryTexts(file, "skills", skills.map(({ name }) => name).join(", "), skillTexts, signal);

  const place = { cwd, configDir: file.dir, env: depthEnvironment(inheritedDepth()) };
  const { tools, mcpServers, checks } = file;
  const options = { ...place, tools, mcpServers, skills, permissions: { allow: [] }, warn: complain("mcp") };
  const registry = await ToolRegistry.open(options, signal);
  try {
    yield* complaints;
    for (const { name, tools, offered, instructions, error } of registry.servers) {
      const texts = [...instructions ? [loadedInstructions(name, instructions)] : [], ...offered.map(loadedTool)];
      if (error) yield { level: "FAIL", part: "mcp", text: `${name}: ${error}` };
      else yield* tryTexts(file, "mcp", `${name}: ${tools} tools`, texts, signal);
    }
    const offered = [...registry.names(), ...file.agents.size > 0 ? ["ask_agent"] : []];
    for (const text of idleMatchers(file.hooks ?? {}, offered, [...file.agents.keys()])) {
      yield { level: "warn", part: "hook", text };
    }
    for (const event of HOOK_EVENTS) {
      // Every hook gets the sample, whatever its matcher. Those that ask a model are covered by the model's trial.
      const hooks = file.hooks?.[event]?.filter(({ type }) => type !== "prompt" && type !== "agent")
        .map((hook) => ({ ...hook, matcher: undefined }));
      const dispatcher = new HookDispatcher({ ...place, hooks: { [event]: hooks }, checks, sessionId: "doctor" });
      dispatcher.setMcpToolDispatcher((name, input, signal) => registry.callFromHook(name, input, signal));
      for (const run of (await dispatcher.dispatch(sampleOf(event), signal)).runs) {
        yield { level: levelOf(run), part: "hook", text: describeRun({ ...run, subject: undefined }) };
      }
    }
  } finally {
    await registry.close();
  }
}

/** Says `whenClean` only if the check has nothing to say. A file is mostly the user's own, so a finding there only warns. */
async function* tryTexts(
  file: AgentFile,
  part: Finding["part"],
  whenClean: string,
  texts: Loaded[],
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const results = await checkLoaded(file, texts, signal);
  if (results.every(({ flagged }) => flagged === false)) yield { level: "ok", part, text: whenClean };
  for (const [index, result] of results.entries()) {
    const level = result.flagged && part === "mcp" ? "FAIL" : "warn";
    for (const text of describeResult(texts[index].name, result)) yield { level, part, text };
  }
}

export function failure(part: Finding["part"], error: unknown): Finding {
  return { level: "FAIL", part, text: messageOf(error) };
}

/** A template may name an argument of some other tool than the sample's. */
function levelOf(run: HookRun): Finding["level"] {
  if (run.status === "failed" && run.reason.startsWith(`${NO_SUCH_FIELD} \${tool.input.`)) return "warn";
  return isFault(run) ? "FAIL" : "ok";
}

function sampleOf(event: HookEventName): HookPayload {
  const tool = { name: "bash", input: { command: "echo hello" } };
  const [prompt, answer] = ["What is the capital of France?", "The capital of France is Paris."];
  const ask = { agent: "doctor", prompt };
  const fields = {
    sessionStart: { resumed: false },
    userPrompt: { prompt },
    preToolCall: { tool },
    postToolCall: { tool, output: "hello\n", isError: false, exitCode: 0 },
    preAsk: { ask },
    postAsk: { ask, answer },
    preCompact: {},
    stop: { answer },
    sessionEnd: {},
  };
  return { event, ...fields[event] } as HookPayload;
}
