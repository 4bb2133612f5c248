// Learned questions: the first use, and the later ones beside a standard check under the same decider file.
import type { Bench } from "./support/bench.ts";
import { buildLog, documents, KB } from "./support/texts.ts";

/** About 20 tokens, as in a short ticket. */
const EXAMPLE_LENGTH = 80;
const SETS = [
  { examples: 100, labels: 3, target: "3,000 ms" },
  { examples: 770, labels: 77 },
  { examples: 5000, labels: 10 },
];

export async function run(bench: Bench): Promise<void> {
  const prose = await documents(5000 * EXAMPLE_LENGTH);
  const textAt = (at: number): string => `${at}: ${prose.slice(at * EXAMPLE_LENGTH, (at + 1) * EXAMPLE_LENGTH)}`;
  const texts = { "a line": bench.file("line.txt", textAt(0)), "20 KB": bench.file("log.txt", buildLog(20 * KB)) };
  const asked = (
    name: string,
    config: string,
    text: string,
  ): string[] => ["sh", "-c", 'exec "$0" check "$1" --config "$2" < "$3"', bench.mm, name, config, text];

  for (const { examples, labels, target } of SETS) {
    const rows = Array.from({ length: examples }, (_, at) => JSON.stringify({ text: textAt(at), label: at % labels }));
    const question = {
      type: "choice",
      criteria: Object.fromEntries(Array.from({ length: labels }, (_, label) => [label, null])),
      examples: bench.file("examples.jsonl", rows.join("\n")),
    };
    const checks = { own: { flagWhen: { choice: 0, atLeast: 0.8 }, warning: "Found." } };
    const config = bench.file("learned.yaml", JSON.stringify({ decision: { questions: { own: question } }, checks }));
    const first = ["sh", "-c", 'XDG_CACHE_HOME=$(mktemp -d "$PWD/cache.XXXXXX") exec "$@"', "sh"];
    bench.time(`learning ${examples} examples of ${labels} labels`, [
      ...first,
      ...asked("own", config, texts["a line"]),
    ], {
      runs: examples > 1000 ? 1 : 3,
      target,
    });
    for (const [size, text] of Object.entries(texts)) {
      bench.time(`  later, on ${size}, against outcome`, asked("own", config, text), {
        baseline: ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", ...asked("outcome", config, text)],
      });
    }
  }
}
