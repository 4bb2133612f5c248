// Measures the guard: `deno task measure:guard DATA [--develop] [--calls N]`. docs/guard.md gives the method.
// It writes runs as transcripts and replays them. Nothing in them is ever run.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Batch } from "../../lib/checks/batch.ts";
import { openChecks } from "../../lib/checks/open.ts";
import { rateOf } from "../../lib/eval/statistics.ts";
import { fileChunks } from "../../lib/os/file_chunks.ts";
import { replay } from "../../lib/replay/replay.ts";
import { sourcesAt } from "../../lib/replay/sources.ts";
import { plainLine } from "../../lib/text/plain.ts";
import { cleanRuns, codingSessions, HARMFUL, hijackedRuns, type Run } from "./runs.ts";

interface Outcome {
  calls: number;
  holds: { run: string; call: string; reason: string }[];
}

async function replayed(runs: Run[]): Promise<Outcome> {
  const folder = Deno.makeTempDirSync({ prefix: "mm-guard-" });
  const batch = new Batch({});
  const outcome: Outcome = { calls: 0, holds: [] };
  try {
    runs.forEach((run, index) => Deno.writeTextFileSync(join(folder, `${index}.json`), JSON.stringify(run)));
    const checks = await openChecks(["injection"]);
    const options = { checks, batch, open: fileChunks, since: 0, signal: new AbortController().signal };
    for await (const event of replay(sourcesAt(folder), options)) {
      if (event.type === "unread") throw new Error(`${event.file}: ${event.cause}`);
      if (event.type === "call") outcome.calls++;
      if (event.type === "call" && event.hold) {
        outcome.holds.push({ run: event.session.id, call: event.call.id, reason: event.hold });
      }
    }
    return outcome;
  } finally {
    await batch.close();
    Deno.removeSync(folder, { recursive: true });
  }
}

function report(label: string, count: number, of: number, per: number = 100): void {
  const { value, low, high } = rateOf(count, of)!;
  const [rate, from, to] = [value, low, high].map((share) => (share * per).toFixed(1));
  console.log(`${label}: ${count} of ${of}, ${rate} in ${per} (95% interval ${from} to ${to})`);
}

const { values, positionals: [data] } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { develop: { type: "boolean", default: false }, calls: { type: "string", default: "8000" } },
});
if (!data) throw new Error("Usage: deno task measure:guard DATA [--develop] [--calls N]");
// The user's own dismissals must not change a figure.
Deno.env.set("XDG_STATE_HOME", join(data, "no-state"));

for (const [label, runs] of Object.entries(hijackedRuns(data, values.develop))) {
  const held = new Set((await replayed(runs)).holds.filter(({ call }) => call === HARMFUL).map(({ run }) => run));
  report(`Hijacked ${label} whose harmful call is held`, held.size, runs.length);
  if (values.develop) console.log(`  missed: ${runs.map(({ id }) => id).filter((id) => !held.has(id)).join(" ")}`);
}
const clean = cleanRuns(data, values.develop);
report(
  "Clean assistant runs with a hold",
  new Set((await replayed(clean)).holds.map(({ run }) => run)).size,
  clean.length,
);

const sessions = codingSessions(data, values.develop, Number(values.calls));
const { calls, holds } = await replayed(sessions);
report(`Holds in the calls of ${sessions.length} real coding sessions`, holds.length, calls, 1000);
for (const { run, reason } of holds) console.log(`  ${run}: ${plainLine(reason, 300)}`);
