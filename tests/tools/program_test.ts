// Each tool once through the real program, where its library must load from the executable.
import assert from "node:assert/strict";
import { assertAllMatch, call, turn } from "../dispatch/turn.ts";
import { AgentScratch } from "../support/agent_run.ts";
import { lastMessage } from "../support/chat_server.ts";

Deno.test("every general tool works in the program", async () => {
  await using web = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("<h1>Hi</h1><p>a &amp; b</p>", { headers: { "content-type": "text/html" } }),
  );
  const { port } = web.addr;
  const steps: [string, object, RegExp][] = [
    ["write_file", { path: "d/b.txt", content: "one\n" }, /^Created d\/b.txt/],
    ["edit_file", { path: "d/b.txt", old_string: "one", new_string: "two" }, /^Changed/],
    ["read_file", { path: "d/b.txt" }, /^two\n$/],
    ["list_files", { glob: "*.txt" }, /^d\/b.txt$/],
    ["search_files", { pattern: "^tw." }, /^d\/b.txt:1:two$/],
    ["bash", { command: "cat d/b.txt; exit 4" }, /^two\n\[exit code: 4\]$/],
    ["bash", { command: "seq 100000" }, /left out here[^]*\n100000\n$/],
    ["fetch_content", { url: `http://127.0.0.1:${port}/` }, /^Hi\n\na & b$/],
    ["fetch_content", { url: `http://localhost:${port}/` }, /private or local address/],
    ["fetch_content", { url: `http://[::ffff:127.0.0.1]:${port}/` }, /private or local address/],
  ];
  await using run = await turn({
    agent: { hooks: {}, allow: [`fetch_content(127.0.0.1:${port})`] },
    files: { ".gitignore": "a.txt" },
    script: [...steps.map(([name, input]) => call(name, input)), "Done."],
  });
  assertAllMatch(run.chat.requests.slice(1).map(lastMessage), steps.map(([, , expected]) => expected));
});

Deno.test("agents bring ask_agent along whatever tools lists, unless that list is empty", async () => {
  const offered = async (tools: string[]) => {
    const agent = { tools, agents: { again: { config: "agent.yaml" } } };
    await using run = await turn({ agent, script: ["Done."] });
    return run.chat.requests[0].tools?.map((tool) => tool.function.name);
  };
  assert.deepEqual(await offered(["read_file"]), ["read_file", "ask_agent"]);
  assert.equal(await offered([]), undefined);
});

Deno.test("a command that prints without a pause still meets its deadline", async () => {
  await using mm = new AgentScratch([call("bash", { command: "yes", timeout: 1 }), "Done"], { allow: ["bash"] });
  assert.equal((await mm.ask("go")).code, 0);
  assert.match(lastMessage(mm.requests[1]), /\[timed out after 1s and was killed\]$/);
});
