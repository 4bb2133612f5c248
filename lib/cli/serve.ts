// `mm serve`
import { messageOf, UserError } from "../base/errors.ts";
import { settlesWithin } from "../base/with_deadline.ts";
import { createApp } from "../server/app.ts";
import { startEngine } from "../server/engine.ts";
import { isLoopback } from "../server/guard.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, note, writeOut } from "./stdio.ts";

const DEFAULT_PORT = 8642;
const DEFAULT_QUEUE = 128;
/** Each worker holds a copy of the model. */
const MOST_WORKERS_BY_DEFAULT = 8;
/** Under the 30 s that Kubernetes waits before it kills. */
const GRACE = 25_000;
/** Time for the last reply to be sent. */
const LULL = 1000;

export async function run(args: Args): Promise<number> {
  if (args.operands.length > 0) throw usageError("serve", `"${args.operands[0]}" is no flag; for a port, use --port.`);
  const hostname = args.value("host")?.replace(/^\[(.*)\]$/, "$1") ?? "127.0.0.1";
  const port = args.number("port", { min: 0, max: 65535, integer: true }) ?? DEFAULT_PORT;
  const queue = args.number("queue", { min: 1, max: 100_000, integer: true }) ?? DEFAULT_QUEUE;
  const workers = args.number("workers", { min: 1, max: 256, integer: true }) ??
    Math.min(navigator.hardwareConcurrency, MOST_WORKERS_BY_DEFAULT);
  const token = Deno.env.get("MM_SERVE_TOKEN")?.trim() || undefined;
  if (!token && !isLoopback(hostname)) {
    throw new UserError(
      `other machines could reach "${hostname}"; set MM_SERVE_TOKEN to the bearer token they must send`,
    );
  }

  const engine = await startEngine({ config: args.value("config"), workers, queue });
  try {
    const stopped = stopSignal();
    const shutDown = listen(hostname, port, createApp(engine, { token, queue, report: note }).fetch);
    await stopped;
    note("stopping once the open requests are answered");
    const impatient = stopSignal().then(() => false);
    if (await Promise.race([settlesWithin(shutDown(), GRACE), impatient])) return EXIT.ok;
    note("stopped with requests still open");
    return EXIT.failed;
  } finally {
    engine.close();
  }
}

/** Returns the way to stop, which resolves once every request is answered. */
function listen(
  hostname: string,
  port: number,
  answer: (request: Request) => Response | Promise<Response>,
): () => Promise<void> {
  const open = new Set<Promise<Response>>();
  const server = bind(hostname, port, (request) => {
    const response = Promise.resolve(answer(request));
    open.add(response);
    return response.finally(() => open.delete(response));
  });
  return async () => {
    // This alone can wait for ever on a connection that sends nothing, as load balancers keep them.
    const closed = server.shutdown();
    do await Promise.allSettled(open); while (!await settlesWithin(closed, LULL) && open.size > 0);
  };
}

function bind(hostname: string, port: number, answer: (request: Request) => Promise<Response>): Deno.HttpServer {
  const host = hostname.includes(":") ? `[${hostname}]` : hostname;
  const onListen = (address: Deno.NetAddr): void => writeOut(`listening on http://${host}:${address.port}\n`);
  try {
    return Deno.serve({ hostname, port, onListen }, answer);
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse) throw new UserError(`port ${port} is in use; pick another with --port`);
    throw new UserError(`cannot listen on ${host}:${port}: ${messageOf(error)}`);
  }
}

function stopSignal(): Promise<void> {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM"];
  return new Promise((resolve) => signals.forEach((signal) => Deno.addSignalListener(signal, () => resolve())));
}
