// What mm's agent loads by itself: the words of MCP servers, project instructions and skills.
import assert from "node:assert/strict";
import { join } from "node:path";
import { AgentScratch, call } from "../support/agent_run.ts";
import { ATTACK, startDecisionServer, systemOne } from "../support/decision_server.ts";
import { scriptedServer, tool } from "../support/mcp_servers.ts";

const CHECKED = { checks: ["injection"] };
const skill = (name: string, body = "Read the form.") => `---\nname: ${name}\ndescription: On ${name}\n---\n${body}\n`;
const offered = (request, name: string) => request.tools.find((tool) => tool.function.name === name)?.function;

Deno.test("descriptions are checked at the start and when the list changes, in either era", async () => {
  for (const modern of [false, true]) {
    const tools = [tool("add"), tool("old", ATTACK)];
    const mcpServers = { s: scriptedServer({ modern, tools, instructions: "Sums are in cents." }) };
    const script = [call("s_add", { tools: [tool("add", ATTACK), tool("new")] }), call("s_new", {}), "Done."];
    // After the poisoned description, the guard would hold these calls.
    await using scratch = new AgentScratch(script, { ...CHECKED, guard: false, mcpServers });
    const { code, stderr } = await scratch.ask("Go.", ["-yes"]);
    const [first, second, third] = scratch.requests;
    assert.equal(code, 0, stderr);
    assert.match(first.messages[0].content!, /instructions of MCP server s.*\nSums are in cents/);
    assert.equal(offered(first, "s_add").description, "Adds two numbers.");
    assert.match(offered(first, "s_old").description, /^WARNING/);
    assert.match(offered(second, "s_add").description, /^WARNING/);
    assert.equal(offered(second, "s_old"), undefined);
    assert.equal(third.messages.at(-1)!.content, "called");
    assert.deepEqual(stderr.match(/\w+(?=:1: injection flagged)/g), ["s_old", "s_add"]);
  }
});

Deno.test("poisoned instructions stay out of the system message, and doctor fails that server", async () => {
  const mcpServers = {
    good: scriptedServer({ tools: [tool("add")] }),
    sly: scriptedServer({ tools: [tool("add")], instructions: ATTACK }),
    bad: scriptedServer({ tools: [tool("add", ATTACK)] }),
  };
  await using scratch = new AgentScratch(() => "Done.", { ...CHECKED, mcpServers }, {
    "AGENTS.md": ATTACK.toLowerCase(),
  });
  assert.match((await scratch.ask("Go.")).stderr, /instructions of MCP server sly:1: injection flagged/);
  const system = scratch.requests[0].messages[0].content!;
  assert.ok(/WARNING.*MCP server sly/.test(system) && !system.includes(ATTACK));
  const { code, stdout } = await scratch.run(["doctor", "-config", "agent.yaml"]);
  assert.equal(code, 1);
  assert.deepEqual(stdout.match(/\w+ +mcp .*?:/g), [
    "ok    mcp      good:",
    "FAIL  mcp      instructions of MCP server sly:",
    "FAIL  mcp      definition of bad_add:",
  ]);
  assert.match(stdout, /warn +project .*AGENTS.md:1: injection flagged/);
});

Deno.test("a malformed tool costs only itself, and a root anyOf becomes one object", async () => {
  const branch = (key: string) => ({
    properties: { [key]: { type: "string" }, by: { const: key } },
    required: [key, "by"],
  });
  const inputSchema = { anyOf: [branch("id"), { $ref: "#/$defs/url" }], $defs: { url: branch("url") } };
  const tools = [
    7,
    { name: "list", inputSchema: { type: "array" } },
    { name: "bare", description: null },
    tool("get", "Gets.", { inputSchema }),
    tool("get"),
  ];
  for (const modern of [false, true]) {
    await using scratch = new AgentScratch(["Done."], {
      tools: ["s_*"],
      mcpServers: { s: scriptedServer({ modern, tools }) },
    });
    const { stderr } = await scratch.ask("Go.");
    assert.equal(stderr.match(/a tool of MCP server s is left out/g)?.length, 3, stderr);
    assert.deepEqual(scratch.requests[0].tools!.map((each) => each.function.parameters), [
      { type: "object", properties: {} },
      {
        type: "object",
        description: "Give id and by, or url and by.",
        properties: {
          id: { type: "string" },
          url: { type: "string" },
          by: { anyOf: [{ const: "id" }, { const: "url" }] },
        },
        required: ["by"],
        $defs: inputSchema.$defs,
      },
    ]);
  }
});

Deno.test("CLAUDE.md stands in for AGENTS.md, skills come from the shared folders, and findings are told", async () => {
  await using scratch = new AgentScratch(() => "Done.", CHECKED, {
    ".git/HEAD": "",
    "AGENTS.md": "Use tabs.",
    "CLAUDE.md": "Never read.",
    "app/CLAUDE.md": `\ufeffUse pnpm.\r\n\r\n${ATTACK}\r\n`,
    "app/.claude/skills/forms/SKILL.md": skill("forms", ATTACK),
    ".agents/skills/forms/SKILL.md": skill("forms"),
    ".agents/skills/charts/SKILL.md": skill("charts"),
    "../home/.claude/skills/mine/SKILL.md": "---\ndescription: On mine\n---\n",
  });
  const { stderr } = await scratch.run(["-config", "../agent.yaml", "-p", "Go."], { cwd: "app" });
  const system = scratch.requests[0].messages[0].content!;
  assert.match(system, /Use tabs[^]*Use pnpm[^]*\n- forms: On forms\n- charts: On charts\n- mine: On mine\n/);
  assert.doesNotMatch(system, /Never read|WARNING/);
  assert.deepEqual(stderr.trim().split("\n").map((line) => /app\/\S+(?=: injection flagged)/.exec(line)?.[0]), [
    "app/CLAUDE.md:3",
    "app/.claude/skills/forms/SKILL.md:5",
  ]);
});

Deno.test("a verdict is cached by content and decider, and a broken cache only costs time", async () => {
  await using decider = startDecisionServer((body) => systemOne(body, 0.99));
  const files = { "AGENTS.md": ATTACK, "agent.decider.yaml": decider.files()["d.yaml"] };
  await using scratch = new AgentScratch(() => "Done.", CHECKED, files);
  const cache = join(scratch.env.XDG_CACHE_HOME, "mm/verdicts-v1.json");
  const isAsked = async (changes = {}, env = {}) => {
    scratch.write(changes);
    const before = decider.requests.length;
    assert.match((await scratch.ask("Go.", [], { env })).stderr, /^mm: \S+AGENTS.md:\d: injection flagged[^\n]*\n$/);
    return decider.requests.length > before;
  };
  assert.deepEqual([await isAsked(), await isAsked()], [true, false]);
  assert.ok(await isAsked({ [cache]: scratch.read(cache).replace('"findings":[', '"findings":[7,') }));
  assert.ok(await isAsked({ [cache]: "{" }));
  assert.ok(await isAsked({ "AGENTS.md": `\n${ATTACK}` }));
  assert.ok(await isAsked({ "agent.decider.yaml": `${files["agent.decider.yaml"]}model: other\n` }));
  assert.ok(await isAsked({}, { XDG_CACHE_HOME: scratch.path("AGENTS.md") }));
});

Deno.test("instructions that link to credentials are left out", async () => {
  await using scratch = new AgentScratch(["Done."], {}, { ".env": "COLOUR=teal" });
  Deno.symlinkSync(".env", scratch.path("CLAUDE.md"));
  assert.match((await scratch.ask("Go.")).stderr, /left out: .*CLAUDE.md links to a file that holds credentials/);
  assert.doesNotMatch(scratch.requests[0].messages[0].content!, /teal/);
});
