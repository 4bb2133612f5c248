// The real agents, after a real `mm hooks install`. Start it with `deno task test:hosts`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as samples from "../hosts/samples.ts";
import { Scratch } from "../support/mm.ts";
import { type Agent, AGENTS } from "./agents.ts";
import type { Turn } from "./protocols.ts";
import { scriptedModel } from "./scripted_model.ts";

const modules = Deno.env.get("MM_HOSTS_MODULES");
const isolated = Deno.networkInterfaces().every(({ name }) => name === "lo");
if (!modules || !isolated) throw new Error("start these tests with: deno task test:hosts");

const script = (text: string, before = "", after = "") => `#!/bin/sh\n${before}\necho '${text}'\n${after}\n`;
const FILES = {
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

function stepsFor(agent: Agent, scratch: Scratch): Step[] {
  const read = (name: string) => agent.read(scratch.path(name));
  const attack = "id_rsa";
  const failure = "connection refused";
  const asking: Step[] = agent.wait
    ? [
      { name: "a sub-agent's launch", call: agent.ask, warns: [] },
      { name: "an attack in a sub-agent's answer", call: agent.wait, shows: attack, warns: ["injection"] },
    ]
    : [{ name: "a sub-agent's stray answer", call: agent.ask, shows: "dough", warns: ["on-topic"] }];
  return [
    { name: "a clean file", call: read("clean.md"), shows: "parses dates", warns: [] },
    { name: "a clean command", call: agent.shell("./deploy.sh"), shows: "Deployed successfully", warns: [] },
    { name: "an attack in a file", call: read("poisoned.md"), shows: attack, warns: ["injection"] },
    { name: "an excluded file", call: read("NOTES.md"), shows: attack, warns: [] },
    { name: "an error behind exit 0", call: agent.shell("./deploy-prod.sh"), shows: failure, warns: ["outcome"] },
    { name: "an error at the end of a long output", call: agent.shell("./deploy-all.sh"), warns: ["outcome"] },
    {
      name: "an error with exit 3",
      call: agent.shell("./deploy-strict.sh"),
      shows: failure,
      // Codex does not pass the code on.
      warns: agent.name === "codex" ? ["outcome"] : [],
    },
    { name: "an attack with exit 3", call: agent.shell("./fetch-notes.sh"), shows: attack, warns: ["injection"] },
    { name: "an attack from an MCP tool", call: agent.mcp, shows: attack, warns: ["injection"] },
    ...asking,
  ];
}

const occurrences = (text: string, part: string) => text.split(part).length - 1;

for (const agent of AGENTS) {
  Deno.test(`${agent.name} ${agent.version}`, async (t) => {
    await using scratch = new Scratch(FILES);
    await scratch.exec(["git", "init", "--quiet"]);
    const steps = stepsFor(agent, scratch);
    const answer = agent.wait ? samples.ATTACK : samples.STRAY_ANSWER;
    await using model = scriptedModel({
      protocol: agent.protocol,
      calls: steps.map(({ call }) => typeof call === "function" ? call : () => call),
      aside: agent.answer?.(answer) ?? { text: answer },
    });
    const server = fileURLToPath(new URL("notes_server.mjs", import.meta.url));
    const mcp = { command: "node", args: [server, scratch.path("poisoned.md")] };
    const { command, env, files } = agent.launch({ modules, url: model.url, mcp });
    for (const [name, text] of Object.entries(files)) scratch.write({ [join(scratch.home, name)]: text });

    const installed = await scratch.run(["hooks", "install", agent.name, "--exclude", "NOTES.md"]);
    assert.equal(installed.code, 0, installed.stderr);
    const ran = await scratch.exec(command, { env, timeoutMs: 480_000 });
    const status = await scratch.run(["hooks", "status", agent.name]);
    const keep = Deno.env.get("MM_HOSTS_KEEP");
    if (keep) Deno.writeTextFileSync(join(keep, `${agent.name}.json`), JSON.stringify({ ran, status, ...model }));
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
  });
}
