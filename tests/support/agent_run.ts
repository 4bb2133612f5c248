// A scratch folder whose agent.yaml points at a scripted model.
import { type ChatServer, startChatServer } from "./chat_server.ts";
import { type Files, type RunOptions, Scratch } from "./mm.ts";

type Script = Parameters<typeof startChatServer>[0];

export class AgentScratch extends Scratch {
  readonly chat: ChatServer;

  /** `keys` go into agent.yaml. No check runs unless they say so; `hooks: undefined` gives all three. */
  constructor(script: Script, keys: Record<string, unknown> = {}, files: Files = {}) {
    super(files);
    this.chat = startChatServer(script);
    const quiet = keys.hooks ? { checks: [] } : { hooks: {} };
    this.write({ "agent.yaml": JSON.stringify({ model: "scripted", baseUrl: this.chat.url, ...quiet, ...keys }) });
  }

  get requests() {
    return this.chat.requests;
  }

  ask(prompt: string, flags: string[] = [], options: RunOptions = {}) {
    return this.run(["-config", "agent.yaml", "-p", prompt, ...flags], options);
  }

  override async [Symbol.asyncDispose]() {
    await this.chat.close();
    await super[Symbol.asyncDispose]();
  }
}

/** A scripted reply that calls one tool. */
export function call(name: string, input: object) {
  return { calls: [{ name, input }] };
}

/** A command hook that gives this reply. */
export function replying(reply: object) {
  return { command: `echo '${JSON.stringify(reply)}'` };
}
