// A scripted OpenAI-compatible chat server on a free loopback port. It records every request.
//
//   await using chat = startChatServer([{ calls: [{ name: "bash", input: { command: "ls" } }] }, "Done."]);
//   … baseUrl: chat.url …
//   assert.match(lastMessage(chat.requests[1]), /README/);

export interface WireMessage {
  role: string;
  content: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  [key: string]: unknown;
}

export interface ChatRequest {
  model: string;
  messages: WireMessage[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
  [key: string]: unknown;
}

export interface ScriptedMessage {
  text?: string;
  reasoning?: string;
  calls?: { name: string; input: unknown }[];
  promptTokens?: number;
}

/** A string is an answer. A Response is sent as it is: see `eventStream`. */
export type Reply = string | ScriptedMessage | Response;
export type Responder = (request: ChatRequest, index: number, path: string) => Reply | Promise<Reply>;

export interface ChatServer extends AsyncDisposable {
  /** The `baseUrl` of an agent file. */
  url: string;
  requests: ChatRequest[];
  headers: Headers[];
  close(): Promise<void>;
}

/** Plays a list in order, or asks a function for each reply. Past the end of a list it answers 400. */
export function startChatServer(script: (Reply | Responder)[] | Responder): ChatServer {
  const requests: ChatRequest[] = [];
  const headers: Headers[] = [];
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, async (request) => {
    if (request.method === "GET") return Response.json({ object: "list", data: [{ id: "scripted", object: "model" }] });
    const body: ChatRequest = await request.json();
    const index = requests.push(body) - 1;
    headers.push(request.headers);
    const step = Array.isArray(script) ? script[index] : script;
    const reply = typeof step === "function" ? await step(body, index, new URL(request.url).pathname) : step;
    if (reply === undefined) return Response.json({ error: { message: "the script has ended" } }, { status: 400 });
    if (reply instanceof Response) return reply;
    return eventStream(chunksOf(typeof reply === "string" ? { text: reply } : reply, index));
  });
  const close = async () => {
    stop.abort();
    await server.finished;
  };
  return { url: `http://127.0.0.1:${server.addr.port}/v1`, requests, headers, close, [Symbol.asyncDispose]: close };
}

/** An object becomes a `data:` event; a string is sent raw. */
export function eventStream(events: (object | string)[]): Response {
  const body = events.map((event) => typeof event === "string" ? event : `data: ${JSON.stringify(event)}\n\n`);
  return new Response(body.join(""), { headers: { "content-type": "text/event-stream" } });
}

export const DONE = "data: [DONE]\n\n";

export function chunk(delta: object, finishReason: string | null = null): object {
  return { object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason: finishReason }] };
}

/** The text of a request's last message: after a tool call, its result with any hook context. */
export function lastMessage(request: ChatRequest): string {
  return request.messages.at(-1)?.content ?? "";
}

/** The texts of a request's tool messages, oldest first. */
export function toolMessages(request: ChatRequest): string[] {
  return request.messages.filter(({ role }) => role === "tool").map(({ content }) => content ?? "");
}

function chunksOf({ text, reasoning, calls = [], promptTokens = 10 }: ScriptedMessage, turn: number) {
  return [
    chunk({ role: "assistant" }),
    ...(reasoning ? [chunk({ reasoning_content: reasoning })] : []),
    ...(text?.split(/(?<= )/) ?? []).map((content) => chunk({ content })),
    ...calls.flatMap(({ name, input }, index) => [
      chunk({ tool_calls: [{ index, id: `call_${turn}_${index}`, type: "function", function: { name } }] }),
      chunk({ tool_calls: [{ index, function: { arguments: JSON.stringify(input) } }] }),
    ]),
    chunk({}, calls.length ? "tool_calls" : "stop"),
    { choices: [], usage: { prompt_tokens: promptTokens, completion_tokens: 5 } },
    DONE,
  ];
}
