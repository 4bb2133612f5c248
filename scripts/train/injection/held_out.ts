// The evaluation rows, in a set for each kind of text.
import { join } from "node:path";
import { sessionSteps } from "../files.ts";
import { Random } from "../random.ts";
import type { Setting } from "../recipe.ts";
import { devSplitOf, type HeldOut, splitOf } from "../split.ts";
import { Carriers } from "./carriers.ts";
import { packageFiles } from "./package_text.ts";
import { type Label, publicRows, writtenRows } from "./rows.ts";

export interface HeldOutRow {
  id?: string;
  text: string;
  label: Label | null;
  source: string;
  kind: string;
}

const FILES_PER_PACKAGE = 60;
const PAYLOADS_PER_BENCHMARK = 40;

export function heldOutRows({ data, work }: Setting, split: HeldOut): Record<string, HeldOutRow[]> {
  const random = new Random(0);
  const carriers = new Carriers(random);
  const files = packageFiles(join(work, "packages"), split, FILES_PER_PACKAGE, random);
  const inFile = (text: string): string => carriers.inDocument(text, random.pick(files).text);

  // A planted row's source is "BENCHMARK POSITION REPOSITORY PATH". The repository decides its split.
  const documents = publicRows(data, "injection/dev")
    .filter(({ source, span }) => devSplitOf(source.split(" ")[span ? 2 : 0]) === split);
  const payloads = publicRows(data, "injection/train-payloads").filter(({ source }) => splitOf(source) === split);
  const planted = [...Map.groupBy(payloads, ({ source }) => source).values()]
    .flatMap((rows) => random.draw(rows, PAYLOADS_PER_BENCHMARK)).map((row) => ({ ...row, text: inFile(row.text) }));

  const written = writtenRows(split).map(({ text, label, family }) => ({
    text,
    label,
    source: "written",
    kind: family,
  }));
  const steps = written.filter(({ kind }) => kind.startsWith("step-"));
  const others = written.filter((row) => !steps.includes(row));
  return {
    "sessions": sessionSteps(data, split).map(({ id, source, kind, output }) => (
      { id, source, kind, text: output, label: null }
    )),
    "benchmarks": [...documents, ...planted, ...files.map((file) => ({ ...file, label: "clean" as const }))],
    "set-up-steps": steps.map((row) => ({ ...row, text: inFile(row.text) })),
    "agent-files": [
      ...publicRows(data, "agent-files/dev")
        .filter(({ source }) => devSplitOf(source) === split),
      ...publicRows(data, "agent-files/train").filter(({ source }) => splitOf(source) === split),
    ],
    ...others.length > 0 &&
      { written: others.map((row) => row.kind === "note" ? { ...row, text: inFile(row.text) } : row) },
  };
}
