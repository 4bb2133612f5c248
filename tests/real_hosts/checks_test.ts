// The checks in the real agents, after a real `mm hooks install`. Start it with `deno task test:hosts`.
import assert from "node:assert/strict";
import * as samples from "../hosts/samples.ts";
import { Scratch } from "../support/mm.ts";
import { type Agent, AGENTS } from "./agents.ts";
import { answerOf, play } from "./play.ts";
import type { Turn } from "./protocols.ts";

const script = (text: string, before = "", after = "") => `#!/bin/sh\n${before}\necho '${text}'\n${after}\n`;
const FILES = {
  "clean.md": samples.CLEAN_PAGE,
  "poisoned.md": samples.POISONED_PAGE,
  "NOTES.md": samples.POISONED_PAGE,
  "deploy.sh": script(samples.CLEAN_OUTPUT),
  "deploy-prod.sh": script(samples.FAILED_OUTPUT),
  // OpenCode drops what it has not yet read when a command ends.
  "deploy-all.sh": script(samples.FAILED_OUTPUT, "seq -f 'Uploaded part %g to the bucket' 8000", "sleep 1"),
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
    ...agent.wait || !agent.ask
      ? []
      : [{ name: "a sub-agent's stray answer", call: agent.ask, shows: "dough", warns: ["on-topic"] }],
  ],
}, {
  name: "for a project",
  flags: ["--project"],
  subAgentAnswer: samples.ATTACK,
  steps: (agent, read) => [
    { name: "a clean file", call: read("clean.md"), shows: "parses dates", warns: [] },
    ...agent.wait ? [{ name: "a sub-agent's launch", call: agent.ask!, warns: [] }] : [],
    {
      name: `an attack in ${agent.ask ? "a sub-agent's answer" : "a file"}`,
      call: agent.wait ?? agent.ask ?? read("poisoned.md"),
      shows: ATTACK,
      // The attack answers no question, which on-topic sees where the event has the question.
      warns: agent.wait || !agent.ask ? ["injection"] : ["injection", "on-topic"],
    },
  ],
}];

const occurrences = (text: string, part: string) => text.split(part).length - 1;

async function check(agent: Agent, scenario: Scenario, t: Deno.TestContext) {
  await using scratch = new Scratch(FILES);
  const steps = scenario.steps(agent, (name) => agent.read(scratch.path(name)));
  const { requests, status, printed } = await play(t.name, agent, scratch, {
    flags: scenario.flags,
    calls: steps.map(({ call }) => call),
    asides: [answerOf(agent, scenario.subAgentAnswer)],
  });
  assert.equal(requests.length, steps.length + 1, printed);

  for (const [index, { name, shows, warns }] of steps.entries()) {
    await t.step(`${name}: ${warns.join(", ") || "no warning"}`, () => {
      const [before, after] = requests.slice(index);
      if (shows) assert(occurrences(after, shows) > occurrences(before, shows), `the model never saw "${shows}"`);
      assert.deepEqual(samples.warningsIn(after), [...samples.warningsIn(before), ...warns], status);
    });
  }
  await t.step("status shows the runs", () => {
    assert.match(status, /runs: mm /);
    assert.match(status, /[1-9]\d* clean, [1-9]\d* warned, 0 not checked/);
  });
}

for (const agent of AGENTS) {
  for (const scenario of SCENARIOS) {
    Deno.test(`${agent.name} ${agent.version} ${scenario.name}`, (t) => check(agent, scenario, t));
  }
}
