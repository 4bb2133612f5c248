// What `mm mcp proxy` adds to a message. The server is `cat`, so a line passes the proxy in both directions.
import { lineOf, rawLines } from "../../lib/mcp/messages.ts";
import { type Bench, median } from "./support/bench.ts";
import { KB, readme } from "./support/texts.ts";

const ROUNDS = 1000;
const PONG = lineOf({ jsonrpc: "2.0", id: 1, result: {} });

export async function run(bench: Bench): Promise<void> {
  const direct = new Echo(["cat"], bench.folder);
  const proxied = new Echo([bench.mm, "mcp", "proxy", "--", "cat"], bench.folder);
  const repeated = async (echo: Echo, line: Uint8Array, rounds: number): Promise<number[]> => {
    await echo.roundTrip(line);
    const times: number[] = [];
    while (times.length < rounds) times.push(await echo.roundTrip(line));
    return times;
  };
  const baseline = median(await repeated(direct, PONG, ROUNDS));
  const report = (label: string, times: number[], target?: string): void => {
    const slow = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)];
    bench.report(label, `${(median(times) - baseline).toFixed(2)} ms, p99 ${(slow - baseline).toFixed(2)} ms`, target);
  };
  const result = async (size: number): Promise<Uint8Array> =>
    lineOf({ jsonrpc: "2.0", id: 2, result: { content: [{ type: "text", text: await readme(size) }] } });

  report("added to a ping and its answer", await repeated(proxied, PONG, ROUNDS), "under 2 ms");
  report("added to a result of 2 KB", await repeated(proxied, await result(2 * KB), 30));

  const large = await result(200 * KB);
  const meanwhile: number[] = [];
  while (meanwhile.length < ROUNDS) {
    let isHeld = true;
    const checked = proxied.roundTrip(large).then(() => isHeld = false);
    while (isHeld) meanwhile.push(await proxied.roundTrip(PONG));
    await checked;
  }
  report("added to a ping while 200 KB are checked", meanwhile, "under 2 ms");
  await Promise.all([direct.close(), proxied.close()]);
}

/** A program that gives back its lines, perhaps in another order. */
class Echo {
  readonly #child: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #waiting = new Map<"ping" | "result", () => void>();

  constructor([program, ...args]: string[], home: string) {
    const env = { PATH: Deno.env.get("PATH") ?? "", HOME: home };
    const streams = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
    this.#child = new Deno.Command(program, { args, clearEnv: true, env, ...streams }).spawn();
    this.#input = this.#child.stdin.getWriter();
    this.#read();
  }

  roundTrip(line: Uint8Array): Promise<number> {
    const start = performance.now();
    this.#input.write(line);
    return new Promise((resolve) => this.#waiting.set(kindOf(line), () => resolve(performance.now() - start)));
  }

  async close(): Promise<void> {
    await this.#input.close();
    await this.#child.status;
  }

  async #read(): Promise<void> {
    for await (const line of rawLines(this.#child.stdout, Infinity)) this.#waiting.get(kindOf(line))?.();
  }
}

function kindOf(line: Uint8Array): "ping" | "result" {
  return line.length === PONG.length ? "ping" : "result";
}
