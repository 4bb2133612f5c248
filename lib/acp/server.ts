// The Agent Client Protocol's methods, over any number of sessions.
import { isAbsolute } from "node:path";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf, UserError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { fileFault } from "../os/file_chunks.ts";
import { EditorSession, type Setup } from "./session.ts";

const INTERNAL_ERROR = -32603;
const ABOUT: acp.InitializeResponse = {
  protocolVersion: acp.PROTOCOL_VERSION,
  agentInfo: { name: "mm", version: VERSION },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true },
    sessionCapabilities: { close: {} },
  },
  authMethods: [],
};

type Opening = acp.AgentRequestContext<acp.NewSessionRequest>;

export class AcpServer {
  readonly #sessions = new Map<string, EditorSession>();
  /** Sessions that are opening or closing. They have processes too. */
  readonly #underWay = new Set<Promise<unknown>>();

  /** `setUp` gives the agent for a folder, and is asked anew for each session. */
  constructor(private readonly setUp: (cwd: string) => Promise<Setup>) {}

  connect(stream: acp.Stream): acp.AgentConnection {
    const { initialize, session } = acp.methods.agent;
    return acp.agent({ name: "mm" })
      .onRequest(initialize, () => ABOUT)
      .onRequest(session.new, (request) => this.#tracked(this.#start(request)))
      .onRequest(session.load, (request) => this.#tracked(this.#load(request, request.params.sessionId)))
      .onRequest(session.close, ({ params, signal }) => this.#tracked(this.#end(params.sessionId, signal)))
      .onRequest(session.prompt, async ({ params, signal }) => ({
        stopReason: await this.#find(params.sessionId).prompt(params.prompt, signal).catch(explained),
      }))
      .onNotification(session.cancel, ({ params }) => this.#sessions.get(params.sessionId)?.cancel())
      .connect(stream);
  }

  /** For when the connection has closed. `signal` cuts the `sessionEnd` hooks short. */
  async close(signal: AbortSignal): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await Promise.allSettled([...this.#sessions.keys()].map((id) => this.#end(id, signal)));
  }

  async #start(request: Opening): Promise<acp.NewSessionResponse> {
    const session = await this.#open(request);
    this.#sessions.set(session.id, session);
    return { sessionId: session.id };
  }

  async #load(request: Opening, id: string): Promise<acp.LoadSessionResponse> {
    const session = await this.#open(request, id);
    const earlier = this.#sessions.get(id);
    this.#sessions.set(id, session);
    await earlier?.close(request.signal);
    await session.showHistory();
    return {};
  }

  async #open({ params, client, signal }: Opening, savedId?: string): Promise<EditorSession> {
    const setup = await this.setUp(folderOf(params.cwd));
    // Its turn must be over before its conversation is read.
    if (savedId) await this.#sessions.get(savedId)?.cancel();
    return await EditorSession.open(setup, { client, mcpServers: params.mcpServers, savedId }, signal);
  }

  async #end(id: string, signal: AbortSignal): Promise<acp.CloseSessionResponse> {
    const session = this.#find(id);
    this.#sessions.delete(id);
    await session.close(signal);
    return {};
  }

  #find(id: string): EditorSession {
    const session = this.#sessions.get(id);
    if (!session) throw acp.RequestError.sessionNotFound(id);
    return session;
  }

  #tracked<Result>(work: Promise<Result>): Promise<Result> {
    this.#underWay.add(work);
    return work.catch(explained).finally(() => this.#underWay.delete(work));
  }
}

/** With links resolved, as a terminal's mm knows it, so that both find the same trust and conversations. */
function folderOf(cwd: string): string {
  if (!isAbsolute(cwd)) throw acp.RequestError.invalidParams({ cwd }, "cwd must be an absolute path");
  try {
    if (!Deno.statSync(cwd).isDirectory) throw new UserError("it is not a folder");
    return Deno.realPathSync(cwd);
  } catch (error) {
    throw new UserError(`cannot work in ${cwd}: ${fileFault(error).message}`);
  }
}

/** Editors show an error's message, which the SDK would replace with "Internal error". */
function explained(error: unknown): never {
  throw error instanceof acp.RequestError ? error : new acp.RequestError(INTERNAL_ERROR, messageOf(error));
}
