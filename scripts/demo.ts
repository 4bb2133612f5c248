// `deno task demo NAME` plays a demo with no model at hand. Only the chat side is a script: demos/NAME/script.json.
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { selfCommand } from "../lib/base/self.ts";
import { plainText } from "../lib/text/plain.ts";
import { type ChatRequest, lastMessage, type Reply, startChatServer } from "../tests/support/chat_server.ts";

interface Script {
  prompt: string;
  /** What the chat side says before the answer, asked agents included. */
  replies: Reply[];
  /** What the hooks must have added to the last tool message for `answer` to be given. */
  expect: string[];
  answer: string;
}

const ROOT = resolve(import.meta.dirname!, "..");
const DEMOS = join(ROOT, "demos");

function program(): string[] {
  const built = Deno.env.get("MM_TEST_BIN");
  if (built) return [resolve(ROOT, built)];
  const own = Deno.env.get("MM_BIN");
  return own ? [own] : selfCommand();
}

async function play(name: string, folder: string): Promise<number> {
  const script: Script = JSON.parse(Deno.readTextFileSync(join(DEMOS, name, "script.json")));
  let missing = script.expect;
  const answer = (request: ChatRequest): string => {
    const message = lastMessage(request);
    console.log(`What the model receives:\n${plainText(message).replace(/^/gm, "  │ ")}\n`);
    missing = script.expect.filter((text) => !message.includes(text));
    return missing.length === 0 ? script.answer : "(The script stops here.)";
  };
  await using chat = startChatServer([...script.replies, answer]);

  const cwd = join(folder, name);
  cpSync(join(DEMOS, name), cwd, { recursive: true });
  console.log("The chat model's words are a script. The loop, the tools, the hooks and the checks are real.\n");
  console.log(`$ mm -config agent.yaml -p "${script.prompt}"\n`);
  const [command, ...args] = program();
  const bin = /[\\/]/.test(command) ? resolve(command) : command;
  const { code } = await new Deno.Command(bin, {
    args: [...args, "-config", "agent.yaml", "-model", "script", "-base-url", chat.url, "-p", script.prompt],
    cwd,
    env: { MM_PROVIDER: "openai", MM_BIN: args.length === 0 ? bin : "", XDG_STATE_HOME: join(folder, "state") },
    stdin: "null",
  }).spawn().status;
  if (code !== 0 || missing.length === 0) return code;
  console.error(`\nThe demo failed: no hook added ${missing.map((text) => `"${text}"`).join(" or ")}.`);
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
