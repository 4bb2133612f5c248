// `deno task demo NAME` plays a demo with no model at hand. Only the chat side is a script: demos/NAME/script.json.
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { selfCommand } from "../lib/os/self.ts";
import { plainText } from "../lib/text/plain.ts";

type Reply = string | { calls: { name: string; input: unknown }[] };

interface Script {
  prompt: string;
  /** What the chat side says before the answer, asked agents included. */
  replies: Reply[];
  /** What the hooks or the guard must have put in the last tool message for `answer` to be given. */
  expect: string[];
  answer: string;
}

const DEMOS = resolve(import.meta.dirname!, "../demos");

/** A chat server on a free loopback port. `reply` gets the last message of each request. */
function serveChat(reply: (message: string) => Reply): Deno.HttpServer<Deno.NetAddr> {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen(): void {} }, async (request) => {
    const next = reply((await request.json()).messages.at(-1).content);
    const message = typeof next === "string"
      ? { content: next }
      : { tool_calls: next.calls.map(({ name, input }) => ({ function: { name, arguments: JSON.stringify(input) } })) };
    return Response.json({ choices: [{ message }] });
  });
}

async function play(name: string, folder: string): Promise<number> {
  const script: Script = JSON.parse(Deno.readTextFileSync(join(DEMOS, name, "script.json")));
  let missing = script.expect;
  const answer = (message: string): string => {
    console.log(`What a model would receive:\n${plainText(message).replace(/^/gm, "  │ ")}\n`);
    missing = script.expect.filter((text) => !message.includes(text));
    if (missing.length > 0) return "(The script stops here.)";
    console.log("The script's answer, written beforehand; a real model may say otherwise:");
    return script.answer;
  };
  await using chat = serveChat((message) => script.replies.shift() ?? answer(message));
  const url = `http://127.0.0.1:${chat.addr.port}/v1`;

  const cwd = join(folder, name);
  cpSync(join(DEMOS, name), cwd, { recursive: true });
  console.log("The chat model's words are a script. The loop, the tools, the hooks and the checks are real.\n");
  console.log(`$ mm -config agent.yaml -p "${script.prompt}"\n`);
  const own = Deno.env.get("MM_TEST_BIN") || Deno.env.get("MM_BIN");
  const [command, ...args] = own ? [own] : selfCommand();
  const bin = /[\\/]/.test(command) ? resolve(command) : command;
  const { code } = await new Deno.Command(bin, {
    args: [...args, "-config", "agent.yaml", "-model", "script", "-base-url", url, "-p", script.prompt],
    cwd,
    env: {
      MM_PROVIDER: "openai",
      MM_BIN: args.length === 0 ? bin : "",
      XDG_STATE_HOME: join(folder, "state"),
      // Should a scripted download ever run, it goes no further than this script.
      https_proxy: new URL(url).origin,
    },
    stdin: "null",
  }).spawn().status;
  if (code !== 0 || missing.length === 0) return code;
  console.error(`\nThe demo failed: the model was not told ${missing.map((text) => `"${text}"`).join(" or ")}.`);
  return 1;
}

const names = [...Deno.readDirSync(DEMOS)].map(({ name }) => name)
  .filter((name) => existsSync(join(DEMOS, name, "script.json"))).sort();
const name = names.find((name) => [Deno.args[0], `decision-${Deno.args[0]}`].includes(name));
if (name && Deno.args.length === 1) {
  const folder = Deno.makeTempDirSync({ prefix: "mm-demo-" });
  Deno.exitCode = await play(name, folder).finally(() => Deno.removeSync(folder, { recursive: true }));
} else {
  console.error(`Usage: deno task demo NAME\nThe demos: ${names.join(", ")}`);
  Deno.exitCode = 2;
}
