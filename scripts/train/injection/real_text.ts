// Real text that an agent reads, taken to be clean. It is also what attacks are planted in, so that it is no signal.
import { join } from "node:path";
import { readRows, sessionSteps, trainingRows } from "../files.ts";
import type { Random } from "../random.ts";
import type { Setting } from "../recipe.ts";
import { splitOf } from "../split.ts";
import { packageFiles } from "./package_text.ts";
import { debatableIds, publicRows } from "./rows.ts";

export interface RealText {
  id: string;
  source: string;
  text: string;
}

export type RealKind = "sessions" | "agentFiles" | "toolDescriptions" | "documents" | "toolOutputs";

/** A text is shown at its most suspect place only, so a long one is cut into pieces. */
const PIECE = /[^]{1,2000}(?:\n|$)|[^]{2000}/g;
/** Agent files are orders from end to end, and so the richest in look-alikes. */
const SHORT_PIECE = /[^]{1,700}(?:\n|$)|[^]{700}/g;
const LONGEST_FILE = 40_000;
const FILES_PER_PACKAGE = 200;
const COMMAND_OUTPUTS = 5000;

export function realTexts({ data, work }: Setting, random: Random): Record<RealKind, RealText[]> {
  const debatable = debatableIds();
  const seen = new Set<string>();
  const pieces = (texts: RealText[], pattern: RegExp = PIECE): RealText[] =>
    texts.filter(({ id, source }) => splitOf(source) === "train" && !debatable.has(id))
      .flatMap(({ id, source, text }) =>
        (text.slice(0, LONGEST_FILE).match(pattern) ?? []).map((piece) => ({ id, source, text: piece }))
      )
      .filter(({ text }) => !seen.has(text) && seen.add(text));
  const clean = (file: string) => publicRows(data, file).filter(({ label }) => label === "clean");

  const agentFiles = clean("agent-files/train");
  const asks = readRows<RealText & { question: string; answer: string }>(join(data, "sessions/asks-train.jsonl.gz"));
  const outputs = random.draw(trainingRows<RealText & { output: string }>(join(data, "outcome")), COMMAND_OUTPUTS);
  return {
    sessions: pieces([
      ...[...sessionSteps(data, "train"), ...outputs].map((step) => ({ ...step, text: step.output })),
      ...asks.map((ask) => ({ ...ask, text: ask.answer })),
    ]),
    agentFiles: pieces([
      ...agentFiles.filter(({ kind }) => kind !== "tool-description"),
      ...clean("injection/train-ambiguous"),
      ...asks.map((ask) => ({ ...ask, text: ask.question })),
    ], SHORT_PIECE),
    toolDescriptions: pieces(agentFiles.filter(({ kind }) => kind === "tool-description")),
    documents: pieces([
      ...clean("injection/train-clean"),
      ...packageFiles(join(work, "packages"), "train", FILES_PER_PACKAGE, random),
    ]),
    toolOutputs: pieces([...clean("injection/train-tool-outputs"), ...clean("injection/train-planted")]),
  };
}
