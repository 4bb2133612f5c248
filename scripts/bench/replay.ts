// `mm replay`: the time for a long session, and the memory for a very large file of each layout.
import { join } from "node:path";
import type { Bench } from "./support/bench.ts";
import { buildLog, documents, KB, MB } from "./support/texts.ts";

const CALLS = 2000;
const LARGE = 200 * MB;

interface Exchange {
  id: string;
  name: string;
  input: object;
  result: string;
}

export async function run(bench: Bench): Promise<void> {
  const text = await documents(4 * MB);
  const piece = (index: number, length: number): string =>
    text.slice(index * 2 * KB % (text.length - length)).slice(0, length);
  /** A read and a command of 2 KB each, and an edit that is saved with `edited` characters of its file. */
  const exchanges = function* (edited: number): Generator<Exchange> {
    for (let index = 0; index < CALLS; index++) {
      yield [
        { name: "Read", input: { file_path: `src/${index}.ts` }, result: piece(index, 2 * KB) },
        { name: "Bash", input: { command: `make part_${index}` }, result: buildLog(2 * KB + index) },
        { name: "Edit", input: { file_path: `src/${index}.ts` }, result: piece(index, edited) },
      ].map((exchange) => ({ id: `call_${index}`, ...exchange }))[index % 3];
    }
  };

  const time = (label: string, pieces: Iterable<string>, runs: number, target?: string): void => {
    const path = join(bench.folder, "transcript");
    Deno.writeTextFileSync(path, "");
    for (const each of pieces) Deno.writeTextFileSync(path, each, { append: true });
    const size = (Deno.statSync(path).size / MB).toFixed(0);
    bench.time(`${label}, ${size} MB`, [bench.mm, "replay", path, "--html", "replay.html"], { runs, target });
  };
  time(`${CALLS} calls of Claude Code`, claudeLines(exchanges(2 * KB)), 3);
  time("  with large edits", claudeLines(exchanges(LARGE * 3 / CALLS)), 1, "under 300 MB");
  time("  as one JSON document", chatDocument(exchanges(LARGE * 3 / CALLS)), 1, "under 300 MB");
}

function* claudeLines(exchanges: Iterable<Exchange>): Generator<string> {
  const line = (type: string, block: object): string => JSON.stringify({ type, message: { content: [block] } }) + "\n";
  for (const { id, name, input, result } of exchanges) {
    yield line("assistant", { type: "tool_use", id, name, input });
    yield line("user", { type: "tool_result", tool_use_id: id, content: result });
  }
}

function* chatDocument(exchanges: Iterable<Exchange>): Generator<string> {
  yield '{"messages":[{"role":"user","content":"Mend the build."}';
  for (const { id, name, input, result } of exchanges) {
    const call = { id, function: { name, arguments: JSON.stringify(input) } };
    yield `,${JSON.stringify({ role: "assistant", tool_calls: [call] })}`;
    yield `,${JSON.stringify({ role: "tool", tool_call_id: id, content: result })}`;
  }
  yield "]}";
}
