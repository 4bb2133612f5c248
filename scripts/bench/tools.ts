// What a hook adds to a call, and how the tools grow with their input. These run in this process, on the current Deno.
import { hooksSchema } from "../../lib/config/hook_config.ts";
import { HookDispatcher } from "../../lib/agent/dispatch/dispatcher.ts";
import { pageText } from "../../lib/agent/tools/page_text.ts";
import { ToolRegistry } from "../../lib/agent/tools/registry.ts";
import { type Bench, median } from "./support/bench.ts";

const RUNS = 7;
const signal = new AbortController().signal;

export async function run(bench: Bench): Promise<void> {
  const measure = async (label: string, work: () => Promise<unknown>): Promise<void> => {
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      await work();
      times.push(performance.now() - start);
    }
    bench.report(label, `${median(times).toFixed(1)} ms`);
  };

  for (const count of [1, 50]) {
    const hooks = hooksSchema.parse({ stop: Array(count).fill({ command: "true" }) });
    const dispatcher = new HookDispatcher({ hooks, sessionId: "bench", cwd: bench.folder });
    await measure(
      `command hooks that do nothing: ${count}`,
      () => dispatcher.dispatch({ event: "stop", answer: "" }, signal),
    );
  }

  const registry = await ToolRegistry.open({ cwd: bench.folder, permissions: { allow: [[{ tool: "*" }]] } }, signal);
  const call = async (name: string, input: Record<string, unknown>): Promise<void> => {
    const { isError, output } = await registry.call(name, input, signal);
    if (isError) throw new Error(output);
  };
  for (const megabytes of [1, 10]) {
    const lines = "const value = compute(first, second); // a remark\n".repeat(megabytes * 20_000);
    const path = bench.file("tools/big.ts", lines);
    const html = new TextEncoder().encode(
      '<p>Some words and <a href="/a">a link</a> too.</p>\n'.repeat(megabytes * 20_000),
    );
    const page = { url: new URL("https://example.com"), status: 200, contentType: "text/html", bytes: html };
    await measure(`read_file, ${megabytes} MB`, () => call("read_file", { path }));
    await measure(`search_files, ${megabytes} MB`, () => call("search_files", { path, pattern: "\\w+\\(\\d+\\)" }));
    await measure(`bash, ${megabytes} MB of output`, () => call("bash", { command: "cat tools/big.ts" }));
    await measure(`HTML to text, ${megabytes} MB`, () => pageText(page));
  }
  await registry.close();
}
