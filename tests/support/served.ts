// The real `mm serve`, on a free port.
import { splitLines } from "../../lib/text/lines.ts";
import { type Files, Scratch } from "./mm.ts";

export async function serve(args: string[] = [], { files, env }: { files?: Files; env?: Record<string, string> } = {}) {
  const scratch = new Scratch(files);
  const child = scratch.spawn(["serve", "--port", "0", ...args], { env });
  await child.stdin.close();
  const stderr = new Response(child.stderr).text();
  let url: string | undefined;
  for await (const { text } of splitLines(child.stdout.pipeThrough(new TextDecoderStream()))) {
    if ((url = /http:\S+/.exec(text)?.[0])) break;
  }
  if (!url) throw new Error(`mm serve did not start: ${await stderr}`);
  let ended = false;
  const status = child.status.finally(() => ended = true);

  async function send(path: string, init?: RequestInit) {
    const response = await fetch(url + path, init);
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return {
    url,
    scratch,
    child,
    stderr,
    send,
    post: (path: string, body: unknown, headers?: Record<string, string>) =>
      send(path, { method: "POST", headers, body: body instanceof Uint8Array ? body.slice() : JSON.stringify(body) }),
    async [Symbol.asyncDispose]() {
      if (!ended) child.kill("SIGKILL");
      await Promise.all([status, stderr]);
      await scratch[Symbol.asyncDispose]();
    },
  };
}
