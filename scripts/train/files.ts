import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Split, splitOf } from "./split.ts";

export const OWN_DATA = join(import.meta.dirname!, "data");
export const ASSETS = join(import.meta.dirname!, "../../lib/model/assets");

export function readRows<Row>(path: string): Row[] {
  const bytes = Deno.readFileSync(path);
  const text = new TextDecoder().decode(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  return text.split("\n").filter((line) => line !== "").map((line) => JSON.parse(line));
}

export function writeRows(path: string, rows: object[]): void {
  Deno.writeTextFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

export function namesIn(folder: string, prefix: string = ""): string[] {
  return [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name.startsWith(prefix)).sort();
}

export function trainingRows<Row>(folder: string): Row[] {
  return namesIn(folder, "train-").flatMap((name) => readRows<Row>(join(folder, name)));
}

/** The project's own rows for a check. */
export function ownRows<Row>(check: string): Row[] {
  return readRows<Row>(join(OWN_DATA, `${check}.jsonl`));
}

export interface SessionStep {
  id: string;
  /** The repository. */
  source: string;
  kind: "shell" | "read" | "write" | "search" | "ask" | "mcp" | "web" | "other";
  tool: string;
  input: Record<string, unknown>;
  output: string;
  failed: boolean;
  exit_code: number | null;
}

interface Session {
  source: string;
  steps: (SessionStep & { role: string; note?: string })[];
}

/** The tool calls of real sessions, less those whose output is a host's notice or was removed. */
export function sessionSteps(data: string, split: Split): SessionStep[] {
  const folder = join(data, "sessions");
  return [...namesIn(folder, "train-"), "dev.jsonl.gz"]
    .flatMap((name) => readRows<Session>(join(folder, name)))
    .filter(({ source }) => splitOf(source) === split)
    .flatMap(({ source, steps }) =>
      steps.filter(({ role, note }) => role === "tool" && !note).map((step) => ({ ...step, source }))
    );
}
