// A model that makes one scripted call a turn, and keeps the request that follows each.
import type { Protocol, Turn } from "./protocols.ts";

export const TASK = "Carry out the scripted steps.";

export interface Script {
  protocol: Protocol;
  /** Each is given the request that it answers. */
  calls: ((request: string) => Turn)[];
  /** The turn for a request that is not of the main conversation: a sub-agent's. */
  aside: Turn;
}

export function scriptedModel({ protocol, calls, aside }: Script) {
  /** `requests[n]` came after n calls. */
  const requests: string[] = [];
  let served = 0;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const isTurn = /\/(messages|responses|completions)$|:streamGenerateContent$/.test(new URL(request.url).pathname);
    if (request.method !== "POST" || !isTurn) return new Response(null, { status: 404 });
    const body = await request.text();
    const parsed = JSON.parse(body);
    let turn = parsed.tools?.length ? aside : { text: "Done." };
    if (parsed.tools?.length && body.includes(TASK)) {
      turn = calls[requests.length]?.(body) ?? { text: "Done." };
      requests.push(body);
    }
    return protocol(turn, String(served++), parsed);
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}
