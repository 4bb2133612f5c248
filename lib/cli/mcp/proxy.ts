// `mm mcp proxy`: joins the standard streams to a server, and ends that server however either side goes.
import { MAX_RELAYED_BYTES } from "../../base/limits.ts";
import { settlesWithin } from "../../base/with_deadline.ts";
import { Inspector } from "../../mcp/inspector.ts";
import { type Link, openLink } from "../../mcp/link.ts";
import { rawLines } from "../../mcp/messages.ts";
import { Relay } from "../../mcp/relay.ts";
import { Interrupts } from "../interrupts.ts";
import { EXIT, note, queuedOutput, relay as passOn, stdinChunks } from "../stdio.ts";
import type { McpJob } from "./run.ts";

/** After the client has closed its side: how long the server has for open requests, and then to exit by itself. */
const LAST_ANSWERS_MS = 5000;
const EXIT_MS = 1000;

export async function proxy({ server, injection, options }: McpJob): Promise<number> {
  const interrupts = new Interrupts();
  const stopped = Promise.withResolvers<number>();
  interrupts.begin().addEventListener("abort", () => stopped.resolve(interrupts.exitCode!));

  const write = queuedOutput();
  const inspector = new Inspector(injection, options, note);
  const relay = new Relay(inspector, (line) => write(line).catch(() => stopped.resolve(EXIT.closedPipe)));
  const receive = (line: Uint8Array): Promise<void> => relay.fromServer(line);
  const link = openLink(server, {
    receive,
    onStderr: (bytes) => passOn("stderr", bytes),
    note,
    limit: MAX_RELAYED_BYTES,
  });
  try {
    return await Promise.race([stopped.promise, serve(link, relay)]);
  } finally {
    inspector.close();
    await link.close();
  }
}

/** Gives the server's exit code, unless it had to be stopped. What the server sent is passed on either way. */
async function serve(link: Link, relay: Relay): Promise<number> {
  let wasStopped = false;
  const clientLeft = forwardInput(link, relay).then(async () => {
    link.finish();
    await settlesWithin(relay.allAnswered(), LAST_ANSWERS_MS);
    wasStopped = !await settlesWithin(link.ended, EXIT_MS);
    await link.close();
  });
  await Promise.race([clientLeft, link.ended]);
  const { code, reason } = await link.ended;
  await relay.flushed();
  if (wasStopped || code === 0) return EXIT.ok;
  note(reason);
  return code;
}

async function forwardInput(link: Link, relay: Relay): Promise<void> {
  for await (const line of rawLines(stdinChunks(), MAX_RELAYED_BYTES)) {
    // Not awaited: a server that has stopped reading must not hide that the client is gone.
    link.send(line);
    relay.sawFromClient(line);
  }
}
