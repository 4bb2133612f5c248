// `mm mcp scan`: checks what a server says of itself, and calls no tool.
import type { Result } from "../../../hooks/check.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { orderedMap } from "../../base/ordered_map.ts";
import { Batch } from "../../checks/batch.ts";
import { McpClient } from "../../mcp/client.ts";
import { survey, type Surveyed } from "../../mcp/survey.ts";
import { leftOut } from "../check/options.ts";
import type { Checked } from "../check/print/printer.ts";
import { Report } from "../check/report.ts";
import { Interrupts } from "../interrupts.ts";
import type { McpJob } from "./run.ts";

export async function scan(job: McpJob): Promise<number> {
  const { args, injection, options } = job;
  const dismissed = await leftOut(args);
  const interrupts = new Interrupts();
  const signal = interrupts.begin();
  const report = new Report(args, [injection], { noun: "text" });
  const batch = new Batch(options);
  const check = async (item: Surveyed): Promise<Checked> => {
    const results: Result[] = "error" in item
      ? [{ check: injection.check.name, flagged: null, error: item.error }]
      : await batch.review({ kind: "other", text: item.text }, [injection], { signal, dismissed });
    return { origin: { name: item.name, file: item.name, inFolder: true }, results };
  };
  try {
    for await (const checked of orderedMap(textsOf(job, signal), batch.concurrency, check)) report.add(checked);
  } catch (error) {
    if (interrupts.exitCode === undefined) throw error;
    return interrupts.exitCode;
  } finally {
    report.clearProgress();
    await batch.close();
  }
  report.summarise();
  return report.exitCode;
}

async function* textsOf({ server }: McpJob, signal: AbortSignal): AsyncGenerator<Surveyed> {
  let client: McpClient | undefined;
  try {
    client = await McpClient.connect(server, {}, signal);
    yield* survey(client, signal);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    yield { name: "server", error: messageOf(error) };
  } finally {
    await client?.close();
  }
}
