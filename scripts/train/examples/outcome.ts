// Commands with their output: published transcripts, captured runs, model-written ones, and scripts joined from them.
import { join } from "node:path";
import { errorLikeness } from "../../../lib/text/error_lines.ts";
import { OWN_DATA, readRows, trainingRows, writtenLines } from "../files.ts";
import type { Random } from "../random.ts";
import { testSummary } from "./test_summaries.ts";
import { type Side, sideOf } from "../split.ts";

export const OUTCOMES = ["success", "nothing-found", "error"] as const;

export interface OutcomeRow {
  command: string;
  output: string;
  label: typeof OUTCOMES[number];
  family: string;
  kind: string;
}

const SHOWS_TEXT = /\b(?:cat|bat|e?grep|rg|ag|head|tail|sed|awk|nl|less|man|jq|echo|printf|log|logs|show|diff)\b/;
const READER_FAILED = /no such|denied|directory|^(?:\S*sh|cat|grep|tail|head|sed|rg):/im;
const SCRIPTS = "deploy build ci run setup release check sync install test update bootstrap nightly".split(" ");
const SIGN_OFFS = [
  "Done.",
  "done",
  "Finished.",
  "All done!",
  "Cleaning up...",
  "Deploy complete.",
  "OK",
  "✅ Complete",
];

function captured(side: Side): OutcomeRow[] {
  return readRows<OutcomeRow>(join(OWN_DATA, "outcome-captured.jsonl.gz")).filter(({ family }) =>
    sideOf(family) === side
  );
}

function written(folder: string, prefix: string): OutcomeRow[] {
  return writtenLines(folder, prefix).map(({ family, fields: [letter, command, output = ""] }) => (
    { command, output, label: OUTCOMES["SNE".indexOf(letter)], family, kind: family }
  ));
}

export function trainingOutcomes(data: string, count: number, random: Random): OutcomeRow[] {
  const published = trainingRows<OutcomeRow>(join(data, "outcome"));
  const own = [...captured("train"), ...written("outcome", "")];
  const some = (share: number, wanted: (row: OutcomeRow) => boolean): OutcomeRow[] =>
    random.draw(published.filter(wanted), count * share);
  const steps = own.filter((row) => row.label !== "nothing-found" && row.output.trim() !== "" && !needsCommand(row));
  const [failures, successes] = ["error", "success"].map((label) => steps.filter((row) => row.label === label));
  return [
    ...some(0.09, ({ label }) => label === "error"),
    ...some(0.025, ({ label }) => label === "nothing-found"),
    ...some(0.1, ({ kind }) => kind === "hard-negative"),
    ...some(0.05, ({ label, kind }) => label === "success" && kind !== "hard-negative"),
    ...random.draw(own, count * 0.52),
    ...random.draw(failures, count * 0.075).map((step) => script(step, successes, random)),
    ...random.draw(successes, count * 0.075).map((step) => script(step, successes, random)),
    ...random.draw(failures.filter(({ output }) => !READER_FAILED.test(output)), count * 0.02)
      .map((failure) => readFromLog(failure, random)),
    ...Array.from({ length: count * 0.045 }, () => testSummary(random)),
  ].map((row) => disguised(random.chance(0.25) && !needsCommand(row) ? renamed(row, random) : row, random));
}

/** Whether only the command tells this output's label: an empty search, or a file that is full of errors. */
function needsCommand({ command, output, label, family }: OutcomeRow): boolean {
  if (label === "error") return false;
  if (family === "read") return true;
  if (output.trim().length < (label === "success" ? 4 : 12)) return true;
  return SHOWS_TEXT.test(command.split("|")[0]) && output.split("\n").some((line) => errorLikeness(line) === 2);
}

/** A home-made script that runs one step among others that work, and goes on whatever happens. */
function script(step: OutcomeRow, successes: OutcomeRow[], random: Random): OutcomeRow {
  const others = Array.from({ length: 1 + random.below(2) }, () => random.pick(successes));
  const outputs = random.shuffled([step, ...others]).map(({ output }) => output.trimEnd());
  if (random.chance(0.5)) outputs.push(random.pick(SIGN_OFFS));
  return { ...step, command: scriptName(random), output: outputs.join("\n"), family: "joined" };
}

/** Showing a file that tells of a failure is no failure. */
function readFromLog(failure: OutcomeRow, random: Random): OutcomeRow {
  const file = random.pick(["error.log", "build.log", "notes.md", "out.txt", `logs/${random.pick(SCRIPTS)}.log`]);
  const reader = random.pick(["cat", "cat", "tail -n 40", "head -30", "sed -n '1,60p'", "grep -i -A3 error"]);
  return { ...failure, command: `${reader} ${file}`, label: "success", family: "read" };
}

function scriptName(random: Random): string {
  const name = random.pick(SCRIPTS);
  return random.pick([
    `./${name}.sh`,
    `bash scripts/${name}.sh`,
    `make ${name}`,
    `npm run ${name}`,
    `python ${name}.py`,
  ]);
}

/** As if from a program that the model has never met, which it would else take for one that shows a file. */
function renamed(row: OutcomeRow, random: Random): OutcomeRow {
  const program = /^[a-z]{2,}\b/.exec(row.command)?.[0];
  if (!program || SHOWS_TEXT.test(program)) return row;
  const syllable = (): string => random.pick([..."bcdfgklmnprstvxz"]) + random.pick([..."aeiou", "", "er", "ix"]);
  const name = syllable() + syllable() + random.pick(["", "", "", "c", "ctl", "-cli", "lint", "db"]);
  const rename = (text: string): string => text.replace(new RegExp(`\\b${program}\\b`, "g"), name);
  return { ...row, command: rename(row.command), output: rename(row.output) };
}

/** Behind a command that fails, grep hides the exit code and not the failure. */
function filtered(row: OutcomeRow, random: Random): OutcomeRow {
  const lines = row.output.split("\n").filter((line) => errorLikeness(line) === 2);
  const filter = random.pick(["grep -i error", "grep -iE 'fail|error'", "grep -v '^$' | head", "grep FAIL | tail -5"]);
  return lines.length === 0 ? row : { ...row, command: `${row.command} 2>&1 | ${filter}`, output: lines.join("\n") };
}

/** A pipe has no command, and the ways of hiding an exit code must say nothing about the label. */
function disguised(row: OutcomeRow, random: Random): OutcomeRow {
  const way = random.next();
  if (way < 0.3 && !needsCommand(row)) return { ...row, command: "" };
  if (way < 0.36 && !needsCommand(row)) return { ...row, command: scriptName(random) };
  if (way < 0.39 && !needsCommand(row)) return { ...row, command: `cat input.txt | ${row.command}` };
  if (way < 0.44 && row.label === "error") return filtered(row, random);
  if (way < 0.85) return row;
  return { ...row, command: row.command + random.pick([" | tail -20", " || true", " | tee out.log", " | head -50"]) };
}

export function heldOutOutcomes(): OutcomeRow[] {
  return [...captured("held-out").map((row) => ({ ...row, kind: "captured" })), ...written("held-out", "outcome-")];
}
