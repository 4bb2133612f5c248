// An editor made of the SDK's client, with `mm acp` as its agent.
import assert from "node:assert/strict";
import * as acp from "@agentclientprotocol/sdk";
import type { Scratch } from "../support/mm.ts";

const { agent: AGENT, client: CLIENT } = acp.methods;

export class Editor {
  readonly updates: acp.SessionUpdate[] = [];
  readonly questions: acp.RequestPermissionRequest[] = [];
  /** The kind of option to choose at each question. Past their end, no answer comes. */
  readonly choices: acp.PermissionOptionKind[] = [];
  readonly child: Deno.ChildProcess;
  readonly agent: acp.ClientContext;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #printed: Promise<string[]>;

  /** mm starts in the home folder, so that only a session's `cwd` leads to the project. */
  constructor(private readonly mm: Scratch, flags = ["-config", mm.path("agent.yaml")], env = {}) {
    this.child = mm.spawn(["acp", ...flags], { cwd: mm.home, env });
    const [output, copy] = this.child.stdout.tee();
    this.#printed = Promise.all([copy, this.child.stderr].map((stream) => new Response(stream).text()));
    this.#input = this.child.stdin.getWriter();
    this.agent = acp.client({ name: "test" })
      .onNotification(CLIENT.session.update, ({ params }) => void this.updates.push(params.update))
      .onRequest(CLIENT.session.requestPermission, ({ params }) => this.#answer(params))
      .connect(acp.ndJsonStream(new WritableStream({ write: (bytes) => this.#input.write(bytes) }), output)).agent;
  }

  initialize() {
    return this.agent.request(AGENT.initialize, { protocolVersion: acp.PROTOCOL_VERSION });
  }

  async start(mcpServers: acp.McpServer[] = [], cwd = this.mm.dir) {
    await this.initialize();
    return (await this.agent.request(AGENT.session.new, { cwd, mcpServers })).sessionId;
  }

  async load(sessionId: string) {
    await this.initialize();
    await this.agent.request(AGENT.session.load, { sessionId, cwd: this.mm.dir, mcpServers: [] });
  }

  async prompt(sessionId: string, ...blocks: (string | acp.ContentBlock)[]) {
    const prompt = blocks.map((text) => typeof text === "string" ? { type: "text", text } as const : text);
    return (await this.agent.request(AGENT.session.prompt, { sessionId, prompt })).stopReason;
  }

  cancel(sessionId: string) {
    return this.agent.notify(AGENT.session.cancel, { sessionId });
  }

  said(kind = "agent_message_chunk") {
    return this.updates.filter(({ sessionUpdate }) => sessionUpdate === kind)
      .map((update) => Reflect.get(update, "content").text ?? "").join("");
  }

  /** Each call as it stands after all its updates. */
  calls() {
    const calls = new Map<string, Partial<acp.ToolCall>>();
    for (const update of this.updates) {
      if ("toolCallId" in update) calls.set(update.toolCallId, Object.assign({}, calls.get(update.toolCallId), update));
    }
    return [...calls.values()];
  }

  async [Symbol.asyncDispose]() {
    await this.#input.close().catch(() => {});
    await this.child.status;
    const [stdout, stderr] = await this.#printed;
    for (const line of stdout.trimEnd().split("\n")) assert.equal(JSON.parse(line).jsonrpc, "2.0");
    assert.equal(stderr, "");
  }

  #answer(question: acp.RequestPermissionRequest): acp.MaybePromise<acp.RequestPermissionResponse> {
    this.questions.push(question);
    const choice = this.choices.shift();
    if (!choice) return new Promise(() => {});
    const optionId = question.options.find(({ kind }) => kind === choice)?.optionId ?? choice;
    return { outcome: { outcome: "selected", optionId } };
  }
}
