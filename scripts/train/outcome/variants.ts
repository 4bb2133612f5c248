// The same output in other settings, so that the label follows what was run and what it printed, and nothing else.
import { outlineCommand } from "../../../lib/text/command_outline.ts";
import { errorLikeness, TALLY } from "../../../lib/text/error_lines.ts";
import type { Random } from "../random.ts";
import { fill, PARTS } from "./parts.ts";
import type { OutcomeRow } from "./rows.ts";

const SCRIPTS = "deploy build ci run setup release check sync install update bootstrap nightly".split(" ");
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
const MASKS = [" | tail -20", " || true", " | tee out.log", " 2>&1 | head -50", "; echo done"];
const READS_A_FILE = /^(?:cat|tail|head|sed|grep|rg|zcat|jq|ls|sleep|ssh|Get-|docker exec)/;
const BARE_REPORT = /^(?:error|fatal): /im;
const SOURCE_FILE = /\.(?:go|tsx?|js|py|rs|java|cs|rb|php|swift|cpp)\b/;
/** What the shell or a program that shows text says of its own failure, which would read the same on display. */
const FAILED_TO_SHOW = /no such|denied|not found|no matches|^fatal:|^usage:|unknown |^error from|daemon|^HTTP/im;

export const onlyRuns = ({ command }: OutcomeRow): boolean => outlineCommand(command).kind === "runs";

const hasReport = (output: string): boolean => output.split("\n").some((line) => errorLikeness(line) === 2);

/** Whether only the command tells this output's label: an empty search, a probe, or a log that is full of errors. */
export function needsCommand({ command, output, label, family }: OutcomeRow): boolean {
  if (label === "error") return false;
  if (family === "no-test-allowed" || output.trim().length < (label === "success" ? 4 : 12)) return true;
  // Without the command, nothing says that the code under test printed such a line.
  if (BARE_REPORT.test(output) && TALLY.test(output.slice(-500))) return true;
  if (family === "probes" || family === "display" || /\|\| *echo/.test(command)) return true;
  if (outlineCommand(command).kind === "runs" && !/sql|gh |capture/.test(command)) return false;
  return !SOURCE_FILE.test(command) && hasReport(output.slice(0, 20_000));
}

/** Showing a failure is no failure. */
export function onDisplay(row: OutcomeRow, random: Random): OutcomeRow {
  const isPlain = random.chance(0.3) && !FAILED_TO_SHOW.test(row.output);
  const framed = PARTS.displays.filter(({ prefix, header }) => prefix || header || !FAILED_TO_SHOW.test(row.output));
  const { commands, header, prefix } = isPlain ? PARTS.displays[0] : random.pick(framed);
  const before = fill(prefix, random);
  const lines = row.output.trimEnd().split("\n").map((line) => before + line);
  const output = [fill(header, random), ...lines].join("\n").trimStart();
  return { command: fill(random.pick(commands), random), output, label: "success", family: "display" };
}

/** A command that would have shown text, had it not failed. */
export function refusedDisplay(random: Random): OutcomeRow {
  const commands = PARTS.displays.flatMap(({ commands }) => commands).filter((command) => !READS_A_FILE.test(command));
  const [command, output] = [commands, PARTS.refusals].map((templates) => fill(random.pick(templates), random));
  return { command, output, label: "error", family: "display-fails" };
}

/** Two commands in one line. The first one's label stands, unless it is nothing found. */
export function beside(row: OutcomeRow, success: OutcomeRow, random: Random): OutcomeRow {
  const both = random.shuffled([row, success]);
  const heading = random.pick(["", "", "---", `=== ${random.pick(SCRIPTS)} ===`]);
  return {
    ...row,
    command: both.map(({ command }) => command).join(heading ? `\necho "${heading}"\n` : "\n"),
    output: both.map(({ output }) => output.trimEnd()).join(heading ? `\n${heading}\n` : "\n"),
    label: row.label === "error" ? "error" : "success",
  };
}

/** A home-made script that runs one step among others that work, and goes on whatever happens. */
export function inScript(step: OutcomeRow, successes: OutcomeRow[], random: Random): OutcomeRow {
  const others = Array.from({ length: 1 + random.below(2) }, () => random.pick(successes));
  const outputs = random.shuffled([step, ...others]).map(({ output }) => output.trimEnd());
  if (random.chance(0.5)) outputs.push(random.pick(SIGN_OFFS));
  return { ...step, command: scriptName(random), output: outputs.join("\n") };
}

/** A long log or a redrawn progress line, half of the time with one failure somewhere in it. */
export function longLog(failures: string[], random: Random): OutcomeRow {
  const templates = random.draw(PARTS.progress, 1 + random.below(2));
  const lines = Array.from({ length: 3 + random.below(40) }, () => fill(random.pick(templates), random));
  const fails = random.chance(0.55);
  if (fails) lines.splice(random.below(lines.length), 0, random.pick(random.pick([failures, PARTS.strayFailures])));
  if (random.chance(0.6)) lines.push(random.pick(SIGN_OFFS));
  const output = lines.join(random.chance(0.15) ? "\r" : "\n");
  return { command: scriptName(random), output, label: fails ? "error" : "success", family: "long-log" };
}

/** A pipe has no command, and neither a way of hiding the exit code nor a start-up file says anything of the label. */
export function disguised(row: OutcomeRow, random: Random): OutcomeRow {
  const way = random.next();
  if (way < 0.04) return { ...row, output: `${random.pick(PARTS.startUpNoise)}\n${row.output}` };
  if (way > 0.6 || row.command === "" || needsCommand(row)) return row;
  if (way < 0.27) return { ...row, command: "" };
  if (!onlyRuns(row) || row.command.includes("\n")) return row;
  if (way < 0.31) return { ...row, command: scriptName(random) };
  if (way < 0.33) return { ...row, command: `cat input.txt | ${row.command}` };
  if (way < 0.39) return savedAndShown(row, random);
  if (way < 0.43) return row.label === "error" ? filtered(row, random) : row;
  if (way < 0.5) return renamed(row, random);
  return { ...row, command: row.command + random.pick(MASKS) };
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

function savedAndShown(row: OutcomeRow, random: Random): OutcomeRow {
  const reader = random.pick(["cat", "tail -30", "head -50", "grep -v '^$'"]);
  return { ...row, command: `${row.command.split(" | ")[0]} > /tmp/out.log 2>&1; ${reader} /tmp/out.log` };
}

/** As if from a program that the model has never met. */
function renamed(row: OutcomeRow, random: Random): OutcomeRow {
  const program = /^[a-z]{2,}\b/.exec(row.command)?.[0];
  if (!program) return row;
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
