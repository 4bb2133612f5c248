// A call gets the same verdict in a replay as from the hook that `mm hooks install` writes, and the same tools get none.
import assert from "node:assert/strict";
import { join } from "node:path";
import { payload } from "../hosts/payloads.ts";
import { ATTACK, FAILED_OUTPUT, STRAY_ANSWER } from "../hosts/samples.ts";
import { jsonLines, Scratch } from "../support/mm.ts";
import { claude, codex, copilot, gemini, lines } from "./sessions.ts";

const captured = (name: string) =>
  payload(
    name,
    ["a comment", ATTACK],
    ["Note two.", ATTACK],
    ["Error: upload failed", FAILED_OUTPUT],
    ["boom", FAILED_OUTPUT],
    ["The answer is 42.", STRAY_ANSWER],
  );

/** For each host: where its hook is installed, its captured events, and how it saves the call of such an event. */
const HOSTS = {
  claude: {
    settings: ".claude/settings.json",
    events: [
      ...["read", "bash", "bash-failure", "mcp", "agent"].map((name) => captured(`claude-code-${name}`)),
      { ...captured("claude-code-mcp"), tool_name: "Write" },
    ],
    saved: (id, { tool_name, tool_input, tool_response, error }) => [
      claude.call(id, tool_name, tool_input),
      claude.result(id, error ?? "As the model saw it.", { toolUseResult: tool_response }, error !== undefined),
    ],
  },
  codex: {
    settings: ".codex/hooks.json",
    events: [captured("codex-bash-cat"), captured("codex-bash")],
    saved: (id, { tool_input, tool_response }) =>
      codex.exchange(
        id,
        "exec_command",
        { cmd: tool_input.command },
        codex.header("exited with code 0") + tool_response,
      ),
  },
  gemini: {
    settings: ".gemini/settings.json",
    events: [captured("gemini-read"), captured("gemini-shell"), { ...captured("gemini-read"), tool_name: "replace" }],
    saved: (id, { tool_name, tool_input, tool_response }) => [
      gemini.message(id, gemini.call(id, tool_name, tool_input, tool_response.llmContent)),
    ],
  },
  copilot: {
    settings: ".copilot/hooks/mm.json",
    events: [captured("copilot-view"), captured("copilot-task"), { ...captured("copilot-view"), toolName: "edit" }],
    saved: (id, { toolName, toolArgs, toolResult }) =>
      copilot.exchange(id, toolName, toolArgs, toolResult.textResultForLlm),
  },
};

for (const [host, { settings, events, saved }] of Object.entries(HOSTS)) {
  Deno.test(`${host}: a replay warns as the installed hook does`, async () => {
    await using mm = new Scratch({ saved: lines(events.flatMap((event, index) => saved(String(index), event))) });
    await mm.run(["hooks", "install", host]);
    const { hooks } = JSON.parse(mm.read(join(mm.home, settings)));

    const live = [];
    for (const [index, event] of events.entries()) {
      const [{ matcher, bash, hooks: [{ command = bash } = {}] = [] }] = hooks[event.hook_event_name ?? "postToolUse"];
      if (!new RegExp(matcher).test(event.tool_name ?? event.toolName)) continue;
      const { stdout } = await mm.shell(command, { stdin: JSON.stringify(event) });
      for (const warning of stdout.split("WARNING ").slice(1)) {
        const [, check, score] = warning.match(/^\(([\w-]+) check, \w+ ([\d.]+)\)/);
        live.push([index, check, score, warning.match(/\blines? (\d+)/)?.[1]].join());
      }
    }

    const rows = jsonLines((await mm.run(["replay", "saved", "--json"])).stdout);
    const replayed = rows.filter(({ check }) => check !== "guard").map((
      { call, check, score, confidence = score, findings },
    ) => [call, check, confidence.toFixed(2), findings[0]?.line].join());
    assert.ok(live.length >= 2);
    assert.deepEqual(replayed, live);
  });
}
