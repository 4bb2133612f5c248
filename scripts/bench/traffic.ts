// Real traffic, which is not in the repository. BENCH_DATA names the training data's folder, BENCH_TREE a node_modules,
// and BENCH_PEER another mm to compare with.
import { join } from "node:path";
import { readRows } from "../train/files.ts";
import { type Bench, median } from "./support/bench.ts";

const HOOK_CALLS = 101;
const REPLAYED_CALLS = 2000;
const TOOLS: Record<string, string> = { shell: "bash", read: "read_file", write: "write_file" };

interface Call {
  role: string;
  kind: string;
  input: { command?: string };
  output: string;
  failed: boolean;
  note?: string;
}

export function run(bench: Bench): void {
  const [data, tree, peer] = ["DATA", "TREE", "PEER"].map((name) => Deno.env.get(`BENCH_${name}`));
  if (data) {
    const calls = callsIn(join(data, "sessions/dev.jsonl.gz"));
    timeHooks(bench, spread(calls.filter(ranWell), HOOK_CALLS));
    timeReplay(bench, spread(calls, REPLAYED_CALLS), peer);
  } else bench.report("hooks and a replay", "set BENCH_DATA");

  if (!tree) return bench.report("a scan", "set BENCH_TREE");
  const scan = (mm: string): string[] => [mm, "check", "injection", "--no-ignore", tree];
  const codes = [0, 1, 2];
  const own = bench.time("a scan of the tree", scan(bench.mm), { runs: 1, codes, target: "400 MB" }).ms;
  if (peer) bench.report("  times as fast", (bench.wallTime(scan(peer), codes) / own).toFixed(1), "5");
}

function timeHooks(bench: Bench, calls: Call[]): void {
  const shell = (line: string, input: string): string[] => ["sh", "-c", `"$0" ${line} <"$1"`, bench.mm, input];
  const times = calls.map(({ input, output }) => {
    const call = { tool_name: "Bash", tool_input: input, tool_response: { stdout: output } };
    const event = bench.file("event.json", JSON.stringify({ hook_event_name: "PostToolUse", ...call }));
    const lines = ["check injection,outcome,on-topic --hook", "--version"];
    return lines.map((line) => bench.wallTime(shell(line, event), [0]));
  });
  const [hook, version] = [0, 1].map((column) => median(times.map((pair) => pair[column])));
  bench.report("a hook after a real shell call", `${hook.toFixed(0)} ms, ${(hook / version).toFixed(2)}x`, "1.8x");
}

/** The peer may have no replay, so it judges the same texts as rows. */
function timeReplay(bench: Bench, calls: Call[], peer: string | undefined): void {
  const messages = calls.flatMap(({ kind, input, output, failed }, id) => [
    { role: "assistant", tool_calls: [{ id: `${id}`, function: { name: TOOLS[kind] ?? "search", arguments: input } }] },
    { role: "tool", tool_call_id: `${id}`, content: output, exit_code: Number(failed) },
  ]);
  const transcript = bench.file("transcript.json", JSON.stringify({ messages }));
  const own = bench.time(`a replay of ${calls.length} real calls`, [bench.mm, "replay", transcript], { runs: 1 }).ms;
  if (!peer) return;
  const judge = (check: string, rows: object[]): number => {
    const file = bench.file("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
    return bench.wallTime([peer, "check", check, "--jsonl", file], [0, 1]);
  };
  const read = calls.filter(({ kind }) => kind !== "write").map(({ output }) => ({ text: output }));
  const ran = calls.filter(ranWell).map(({ input, output }) => ({ command: input.command, output }));
  bench.report("  times as fast", ((judge("injection", read) + judge("outcome", ran)) / own).toFixed(1), "3");
}

function callsIn(path: string): Call[] {
  return readRows<{ steps: Call[] }>(path).flatMap(({ steps }) => steps).filter(({ role, note }) =>
    role === "tool" && !note
  );
}

function ranWell({ kind, failed }: Call): boolean {
  return kind === "shell" && !failed;
}

/** Evenly spaced, so that the mix stays as it is. */
function spread<Item>(items: Item[], count: number): Item[] {
  return Array.from({ length: count }, (_, index) => items[Math.floor(index * items.length / count)]);
}
