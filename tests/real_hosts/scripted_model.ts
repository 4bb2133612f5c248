// A model that makes one scripted call a turn, and keeps the request that follows each.
import type { Protocol, Turn } from "./protocols.ts";

export const TASK = "Carry out the scripted steps.";

export interface Script {
  protocol: Protocol;
  /** Each is given the request that it answers. */
  calls: ((request: string) => Turn)[];
  /** The turns for requests that are not of the main conversation: a sub-agent's. The last is repeated. */
  asides: Turn[];
}

export function scriptedModel({ protocol, calls, asides }: Script) {
  /** `requests[n]` came after n calls. */
  const requests: string[] = [];
  const asideRequests: string[] = [];
  let served = 0;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const isTurn = /\/(messages|responses|completions)$|:streamGenerateContent$/.test(new URL(request.url).pathname);
    if (request.method !== "POST" || !isTurn) return new Response(null, { status: 404 });
    const body = await request.text();
    const parsed = JSON.parse(body);
    let turn: Turn = { text: "Done." };
    if (parsed.tools?.length && body.includes(TASK)) {
      turn = calls[requests.length]?.(body) ?? { text: "Done." };
      requests.push(body);
    } else if (parsed.tools?.length) {
      turn = asides[asideRequests.length] ?? asides.at(-1);
      asideRequests.push(body);
    }
    return protocol(turn, String(served++), parsed);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    asideRequests,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
