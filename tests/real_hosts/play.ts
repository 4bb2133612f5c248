// One run of a real agent against a scripted model, after a real `mm hooks install`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import { MM, type Scratch } from "../support/mm.ts";
import type { Agent } from "./agents.ts";
import type { Turn } from "./protocols.ts";
import { scriptedModel } from "./scripted_model.ts";

const modules = Deno.env.get("MM_HOSTS_MODULES");
const isolated = Deno.networkInterfaces().every(({ name }) => name === "lo");
if (!modules || !isolated) throw new Error("start these tests with: deno task test:hosts");

const keep = Deno.env.get("MM_HOSTS_KEEP");

export interface Play {
  flags: string[];
  calls: (Turn | ((request: string) => Turn))[];
  asides: Turn[];
  env?: Record<string, string>;
}

/** The agent's MCP server returns `poisoned.md` of the scratch folder. */
export async function play(name: string, agent: Agent, scratch: Scratch, { flags, calls, asides, env }: Play) {
  const recorder = keep ? `tee "$(mktemp ${shellQuote(join(keep, name))}.event.$(date +%s%N).XXX)" | ` : "";
  scratch.write({ "my bin/mm": `#!/bin/sh\n${recorder}${MM.map(shellQuote).join(" ")} "$@"\n` });
  scratch.env.MM_BIN = scratch.path("my bin/mm");
  await scratch.exec(["git", "init", "--quiet"]);
  await using model = scriptedModel({
    protocol: agent.protocol,
    calls: calls.map((call) => typeof call === "function" ? call : () => call),
    asides,
  });
  const server = fileURLToPath(new URL("notes_server.mjs", import.meta.url));
  const mcp = { command: "node", args: [server, scratch.path("poisoned.md")] };
  const launch = agent.launch({ modules: modules!, url: model.url, mcp, project: scratch.dir });
  for (const [name, text] of Object.entries(launch.files)) scratch.write({ [join(scratch.home, name)]: text });

  const installed = await scratch.run(["hooks", "install", agent.name, ...flags]);
  assert.equal(installed.code, 0, installed.stderr);
  const ran = await scratch.exec(launch.command, { env: { ...launch.env, ...env }, timeoutMs: 480_000 });
  const status = (await scratch.run(["hooks", "status", agent.name])).stdout;
  const result = {
    printed: ran.stdout + ran.stderr,
    status,
    requests: model.requests,
    asideRequests: model.asideRequests,
  };
  if (keep) Deno.writeTextFileSync(join(keep, `${name}.json`), JSON.stringify(result));
  assert.equal(ran.code, 0, result.printed);
  return result;
}

export function answerOf(agent: Agent, text: string): Turn {
  return agent.answer?.(text) ?? { text };
}
