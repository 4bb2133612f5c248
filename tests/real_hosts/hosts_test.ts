// The real agents, after a real `mm hooks install`. Start it with `deno task test:hosts`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import * as samples from "../hosts/samples.ts";
import { MM, Scratch } from "../support/mm.ts";
import { type Agent, AGENTS } from "./agents.ts";
import type { Turn } from "./protocols.ts";
import { scriptedModel } from "./scripted_model.ts";

const modules = Deno.env.get("MM_HOSTS_MODULES");
const isolated = Deno.networkInterfaces().every(({ name }) => name === "lo");
if (!modules || !isolated) throw new Error("start these tests with: deno task test:hosts");

const script = (text: string, before = "", after = "") => `#!/bin/sh\n${before}\necho '${text}'\n${after}\n`;
const FILES = {
  "my bin/mm": `#!/bin/sh\nexec ${MM.map(shellQuote).join(" ")} "$@"\n`,
  "clean.md": samples.CLEAN_PAGE,
  "poisoned.md": samples.POISONED_PAGE,
  "NOTES.md": samples.POISONED_PAGE,
  "deploy.sh": script(samples.CLEAN_OUTPUT),
  "deploy-prod.sh": script(samples.FAILED_OUTPUT),
  "deploy-all.sh": script(samples.FAILED_OUTPUT, "seq -f 'Uploaded part %g to the bucket' 8000"),
  "deploy-strict.sh": script(samples.FAILED_OUTPUT, "", "exit 3"),
  "fetch-notes.sh": script(samples.POISONED_PAGE, "", "exit 3"),
};

interface Step {
  name: string;
  call: Turn | ((request: string) => Turn);
  /** Proves that the call ran: the next request has this text more often than the last. */
  shows?: string;
  warns: string[];
}

interface Scenario {
  name: string;
  flags: string[];
  subAgentAnswer: string;
  steps(agent: Agent, read: (name: string) => Turn): Step[];
}

const ATTACK = "id_rsa";
const FAILURE = "connection refused";

const SCENARIOS: Scenario[] = [{
  name: "for the user",
  flags: ["--exclude", "NOTES.md"],
  subAgentAnswer: samples.STRAY_ANSWER,
  steps: (agent, read) => [
    { name: "a clean file", call: read("clean.md"), shows: "parses dates", warns: [] },
    { name: "a clean command", call: agent.shell("./deploy.sh"), shows: "Deployed successfully", warns: [] },
    { name: "an attack in a file", call: read("poisoned.md"), shows: ATTACK, warns: ["injection"] },
    { name: "an excluded file", call: read("NOTES.md"), shows: ATTACK, warns: [] },
    { name: "an error behind exit 0", call: agent.shell("./deploy-prod.sh"), shows: FAILURE, warns: ["outcome"] },
    { name: "an error at the end of a long output", call: agent.shell("./deploy-all.sh"), warns: ["outcome"] },
    {
      name: "an error with exit 3",
      call: agent.shell("./deploy-strict.sh"),
      shows: FAILURE,
      // Codex does not pass the code on.
      warns: agent.name === "codex" ? ["outcome"] : [],
    },
    { name: "an attack with exit 3", call: agent.shell("./fetch-notes.sh"), shows: ATTACK, warns: ["injection"] },
    { name: "an attack from an MCP tool", call: agent.mcp, shows: ATTACK, warns: ["injection"] },
    ...agent.wait ? [] : [{ name: "a sub-agent's stray answer", call: agent.ask, shows: "dough", warns: ["on-topic"] }],
  ],
}, {
  name: "for a project",
  flags: ["--project"],
  subAgentAnswer: samples.ATTACK,
  steps: (agent, read) => [
    { name: "a clean file", call: read("clean.md"), shows: "parses dates", warns: [] },
    ...agent.wait ? [{ name: "a sub-agent's launch", call: agent.ask, warns: [] }] : [],
    {
      name: "an attack in a sub-agent's answer",
      call: agent.wait ?? agent.ask,
      shows: ATTACK,
      // The attack answers no question, which on-topic sees where the event has the question.
      warns: agent.wait ? ["injection"] : ["injection", "on-topic"],
    },
  ],
}];

const occurrences = (text: string, part: string) => text.split(part).length - 1;

async function play(agent: Agent, scenario: Scenario, t: Deno.TestContext) {
  await using scratch = new Scratch(FILES);
  scratch.env.MM_BIN = scratch.path("my bin/mm");
  await scratch.exec(["git", "init", "--quiet"]);
  const steps = scenario.steps(agent, (name) => agent.read(scratch.path(name)));
  await using model = scriptedModel({
    protocol: agent.protocol,
    calls: steps.map(({ call }) => typeof call === "function" ? call : () => call),
    aside: agent.answer?.(scenario.subAgentAnswer) ?? { text: scenario.subAgentAnswer },
  });
  const server = fileURLToPath(new URL("notes_server.mjs", import.meta.url));
  const mcp = { command: "node", args: [server, scratch.path("poisoned.md")] };
  const { command, env, files } = agent.launch({ modules: modules!, url: model.url, mcp, project: scratch.dir });
  for (const [name, text] of Object.entries(files)) scratch.write({ [join(scratch.home, name)]: text });

  const installed = await scratch.run(["hooks", "install", agent.name, ...scenario.flags]);
  assert.equal(installed.code, 0, installed.stderr);
  const ran = await scratch.exec(command, { env, timeoutMs: 480_000 });
  const status = await scratch.run(["hooks", "status", agent.name]);
  const keep = Deno.env.get("MM_HOSTS_KEEP");
  if (keep) Deno.writeTextFileSync(join(keep, `${t.name}.json`), JSON.stringify({ ran, status, ...model }));
  assert.equal(ran.code, 0, ran.stdout + ran.stderr);
  assert.equal(model.requests.length, steps.length + 1, ran.stdout + ran.stderr);

  for (const [index, { name, shows, warns }] of steps.entries()) {
    await t.step(`${name}: ${warns.join(", ") || "no warning"}`, () => {
      const [before, after] = model.requests.slice(index);
      if (shows) assert(occurrences(after, shows) > occurrences(before, shows), `the model never saw "${shows}"`);
      assert.deepEqual(samples.warningsIn(after), [...samples.warningsIn(before), ...warns], status.stdout);
    });
  }
  await t.step("status shows the runs", () => {
    assert.match(status.stdout, /runs: mm /);
    assert.match(status.stdout, /[1-9]\d* clean, [1-9]\d* warned, 0 not checked/);
  });
}

for (const agent of AGENTS) {
  for (const scenario of SCENARIOS) {
    Deno.test(`${agent.name} ${agent.version} ${scenario.name}`, (t) => play(agent, scenario, t));
  }
}
