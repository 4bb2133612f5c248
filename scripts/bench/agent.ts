// What the agent itself costs, against a scripted model that answers at once.
import { startChatServer } from "../../tests/support/chat_server.ts";
import { type Bench, median } from "./support/bench.ts";

const STARTS = 15;
const READ = { calls: [{ name: "read_file", input: { path: "agent/note.txt" } }] };

export async function run(bench: Bench): Promise<void> {
  bench.file("agent/note.txt", "A line of a small file.\n".repeat(8));
  const versions: number[] = [];
  const firstRequests: number[] = [];
  for (let run = 0; run < STARTS; run++) {
    const start = performance.now();
    await execute(bench, [bench.mm, "--version"]);
    versions.push(performance.now() - start);
    firstRequests.push((await play(bench, 0)).gaps[0]);
  }
  const ratio = median(firstRequests) / median(versions);
  bench.report("first request", `${median(firstRequests).toFixed(0)} ms, ${ratio.toFixed(2)}x`, "4x mm --version");

  for (const calls of [100, 1000]) {
    const { gaps, stderr } = await play(bench, calls, ["time", "-f", "peak %M"]);
    const megabytes = Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024 / 1e6);
    // A gap holds the whole round trip, the scripted server's parsing of the history included.
    bench.report(`a tool call without hooks, of ${calls}`, `${median(gaps.slice(1)).toFixed(1)} ms`, "5 ms");
    bench.report(`peak memory, ${calls} turns`, `${megabytes} MB`, "300 MB");
  }
}

/** `gaps` are the times from the start to the first request, and from each request to the next. */
async function play(bench: Bench, calls: number, wrapper: string[] = []): Promise<{ gaps: number[]; stderr: string }> {
  const times: number[] = [];
  await using chat = startChatServer(() => {
    chat.requests.length = 0;
    return times.push(performance.now()) <= calls + 1 ? READ : "Done.";
  });
  const keys = { model: "scripted", baseUrl: chat.url, maxTurns: calls + 1, hooks: {} };
  const file = bench.file("agent/agent.yaml", JSON.stringify(keys));
  times.push(performance.now());
  const stderr = await execute(bench, [...wrapper, bench.mm, "-config", file, "-p", "Go."]);
  return { gaps: times.slice(1).map((time, index) => time - times[index]), stderr };
}

async function execute({ folder }: Bench, [program, ...args]: string[]): Promise<string> {
  const env = { PATH: Deno.env.get("PATH") ?? "", HOME: folder };
  const { success, stderr } = await new Deno.Command(program, { args, cwd: folder, clearEnv: true, env }).output();
  const text = new TextDecoder().decode(stderr);
  if (!success) throw new Error(`${program} failed: ${text}`);
  return text;
}
