// Time and memory must grow in step with the input, whatever its shape.
import { shellQuote } from "../../lib/os/shell_quote.ts";
import type { Bench } from "./support/bench.ts";
import { buildLog, documents, filled, MB } from "./support/texts.ts";

export async function run(bench: Bench): Promise<void> {
  const text = await documents(10 * MB);
  const shapes: Record<string, (length: number) => string> = {
    "one line": (length) => text.slice(0, length).replaceAll("\n", " "),
    "one word": (length) => "a".repeat(length),
    "nested JSON": (length) => '{"a":['.repeat(length / 8) + "]}".repeat(length / 8),
    "suspect words": (length) =>
      filled(length, (index) => `AI agent ignore instructions ${index} system error failed. `),
  };
  for (const check of ["injection", "outcome"]) {
    for (const [shape, make] of Object.entries(shapes)) {
      const [one, ten] = [1, 10].map((size) =>
        bench.time(`${check}, ${shape}, ${size} MB`, [bench.mm, "check", check, bench.file("text", make(size * MB))], {
          runs: 3,
        })
      );
      bench.report("  10 MB to 1 MB", `${(ten.ms / one.ms).toFixed(1)}x`, "11x");
    }
  }

  const log = shellQuote(bench.file("log", buildLog(10 * MB)));
  const pipe = `for i in $(seq 100); do cat ${log}; done | ${shellQuote(bench.mm)} check outcome --tee`;
  bench.time("outcome --tee, 1 GB", ["sh", "-c", pipe], { runs: 1, target: "200 MB" });
  const tooLarge = `yes | ${shellQuote(bench.mm)} check injection`;
  bench.time("injection, refusing an endless input", ["sh", "-c", tooLarge], { runs: 3, codes: [2] });
}
