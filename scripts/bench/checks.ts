// What one check costs, from start to exit. A hook pays this at every tool call.
import { join } from "node:path";
import { chooseRoute } from "../build/route.ts";
import type { Bench } from "./support/bench.ts";
import { buildLog, documents, KB, MB, readme } from "./support/texts.ts";

export async function run(bench: Bench): Promise<void> {
  const empty = join(bench.folder, "empty");
  await (await chooseRoute()).compileEmpty(empty);
  bench.time("mm --version, to an empty program", [bench.mm, "--version"], {
    baseline: [empty],
    runs: 31,
    target: "1.3x",
  });

  const check = (name: string, text: string): string[] => [bench.mm, "check", name, bench.file("text", text)];
  const question = ["--question", "What does this package do, and how do I install it?"];
  bench.time("outcome, 2 KB", check("outcome", buildLog(2 * KB)), { target: "3x, 150 MB" });
  bench.time("on-topic, 1 KB", [...check("on-topic", await readme(KB)), ...question], { target: "3.5x, 150 MB" });
  bench.time("injection, a clean 20 KB README", check("injection", await readme(20 * KB)), { target: "2.5x, 150 MB" });
  const one = bench.time("injection, 1 MB", check("injection", await documents(MB)), {
    runs: 7,
    target: "10x, 150 MB",
  });
  const ten = bench.time("injection, 10 MB", check("injection", await documents(10 * MB)), { runs: 3 });
  bench.report("injection, 10 MB to 1 MB", `${(ten.ms / one.ms).toFixed(1)}x`, "11x");
}
