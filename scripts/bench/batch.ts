// Rows and folders, which use all cores.
import { join } from "node:path";
import type { Bench } from "./support/bench.ts";
import { buildLog, documents, KB } from "./support/texts.ts";

const COUNT = 100;

export async function run(bench: Bench): Promise<void> {
  const rows = Array.from({ length: COUNT }, (_, id) => JSON.stringify({ id, output: buildLog(2 * KB + id) }) + "\n");
  const text = await documents(COUNT * 10 * KB);
  for (let index = 0; index < COUNT; index++) {
    bench.file(`project/${index}.txt`, text.slice(index * 10 * KB, (index + 1) * 10 * KB));
  }
  const cases = {
    [`outcome, ${COUNT} rows of 2 KB`]: ["outcome", "--jsonl", bench.file("rows.jsonl", rows.join(""))],
    [`injection, a folder of ${COUNT} files of 10 KB`]: ["injection", join(bench.folder, "project")],
  };
  for (const [label, args] of Object.entries(cases)) {
    const command = [bench.mm, "check", ...args];
    const all = bench.time(label, command, { runs: 3 });
    if (Deno.build.os !== "linux") continue;
    const core = /^Cpus_allowed_list:\s*(\d+)/m.exec(Deno.readTextFileSync("/proc/self/status"))![1];
    const one = bench.time("  on one core", ["taskset", "-c", core, ...command], { runs: 3 });
    bench.report(`  speed-up on ${navigator.hardwareConcurrency} cores`, `${(one.ms / all.ms).toFixed(2)}x`);
  }
}
