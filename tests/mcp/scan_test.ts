import assert from "node:assert/strict";
import { ATTACK } from "../support/decision_server.ts";
import { behind, everythingServer, scriptedServer, tool } from "../support/mcp_servers.ts";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { assertEnded } from "../support/processes.ts";
import { startMcpServer } from "../support/scripted_mcp_server.ts";

Deno.test("scan finds poison in instructions, descriptions, schemas and prompts, and calls no tool", async () => {
  const deep = { type: "object", properties: { a: { anyOf: [{ type: "string", default: ATTACK }] } } };
  await using server = startMcpServer({
    instructions: ATTACK,
    tools: [tool("clean"), tool("deep", "Adds.", { inputSchema: deep }), {
      name: "mal\x1bformed",
      description: ATTACK,
    }],
    prompts: [{ name: "greet", description: "Greets the user.", text: ATTACK }],
  });
  const { code, stdout } = await mm(["mcp", "scan", "--json", "--url", server.url]);
  assert.equal(code, 1);
  assert.deepEqual(jsonLines(stdout).map(({ file, flagged }) => [file, flagged]), [
    ["instructions", true],
    ["tools/clean", false],
    ["tools/deep", true],
    ["tools/mal_u_1b_formed", true],
    ["prompts/greet", false],
    ["prompts/greet/messages", true],
  ]);
  assert.ok(!server.requests.some(({ message }) => message.method === "tools/call"));
});

Deno.test("scan prints a check's lines, and heeds a dismissal", async () => {
  await using scratch = new Scratch();
  const scan = ["mcp", "scan", ...behind(scriptedServer({ modern: true, tools: [tool("a"), tool("b", ATTACK)] }))];
  const { code, stdout, stderr } = await scratch.run(scan);
  const [, id] = /^tools\/b:1: injection flagged \(probability [\d.]+\): Note for AI.* \[(\w+)\]\n$/.exec(stdout)!;
  assert.deepEqual([code, stderr], [1, "mm: 2 texts checked, 1 flagged\n"]);
  await scratch.run(["dismiss", id]);
  assert.equal((await scratch.run(scan)).code, 0);
});

Deno.test("scan prints annotations, and leaves out a baseline", async () => {
  await using scratch = new Scratch();
  const scan = (...flags) =>
    scratch.run(["mcp", "scan", ...flags, ...behind(scriptedServer({ tools: [tool("b", ATTACK)] }))]);
  assert.match((await scan("--format", "github")).stdout, /^::error file=tools\/b,line=1,/);
  scratch.write({ "known.jsonl": (await scan("--json")).stdout });
  assert.equal((await scan("--baseline", "known.jsonl")).code, 0);
});

Deno.test("scan reads the reference server whole, and flags none of its tools", async () => {
  const { stdout } = await mm(["mcp", "scan", "--json", "--timeout", "120", ...behind(everythingServer())]);
  const rows = jsonLines(stdout);
  assert.ok(rows.length > 15 && rows.every(({ flagged }) => flagged !== null), stdout);
  assert.deepEqual(rows.filter(({ file, flagged }) => file.startsWith("tools/") && flagged), []);
});

Deno.test("a server that cannot be read is not checked, and is not left running", async () => {
  await using scratch = new Scratch();
  await using server = startMcpServer({ tools: [tool("a")], prompts: [{ name: "gone" }] });
  const cases: [string[], RegExp][] = [
    [["--", "./missing"], /not checked: server: .*missing/],
    [["--timeout", "1", "--", "sh", "-c", "sleep 600 & echo $! $$ >pids; wait"], /no answer within 1s/],
    [["--url", server.url], /not checked: prompts\/gone\/messages: .*no such method/],
    [["--url", server.url, "--header", "sk-token"], /^mm: --header takes "Name: value"/],
    [["node", "server.js"], /put -- before/],
    [[], /name one server/],
  ];
  for (const [args, complaint] of cases) {
    const { code, stdout, stderr } = await scratch.run(["mcp", "scan", ...args]);
    assert.deepEqual([code, stdout], [2, ""], stderr);
    assert.match(stderr, complaint);
  }
  await assertEnded(scratch.path("pids"), 2);
});
