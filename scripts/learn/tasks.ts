// Labelled texts for measuring learned questions, made from the training data. Every label is by construction.
import { join } from "node:path";
import { readRows } from "../train/files.ts";

export interface Task {
  name: string;
  /** Distinct texts by label, in an order that is as good as random. */
  texts: Map<string, string[]>;
}

interface Pair {
  source: string;
  question: string;
  answer: string;
}

interface Session {
  steps: { kind?: string; input?: { command?: unknown; description?: unknown }; output?: string }[];
}

interface AgentFile {
  text: string;
  label: string;
  kind: string;
}

type Labelled = [text: string | undefined, label: string | undefined];

const FEWEST_TEXTS = 20;
const MOST_LABELS = 77;
const LONGEST = 1500;
const COLLECTIONS = ["gsm8k", "medquad", "mbxp", "nl2bash", "nq-open", "react-qa", "strategyqa", "swe-qa", "xquad"];
const WITH_SUBCOMMAND = /^(gh \w+ \w+|(?:git|go|cargo|docker|bun|npm|pnpm|uv|mise|npx)(?: run)? [a-z][\w:-]*|[a-z]+)\b/;

/** The tasks marked with a star had no part in choosing the method or its constants. */
export function tasksFrom(data: string): Task[] {
  const pairs = ["code", "agent", "general"].flatMap((part) =>
    readRows<Pair>(join(data, "on-topic", `train-${part}.jsonl.gz`))
  );
  const from = (source: string): Pair[] => pairs.filter((pair) => pair.source === source);
  const calls = ["train-00", "train-01", "dev"]
    .flatMap((part) => readRows<Session>(join(data, "sessions", `${part}.jsonl.gz`)))
    .flatMap(({ steps }) => steps.filter(({ kind }) => kind === "shell"))
    .map(({ input, output }) => ({ about: input?.description, program: programOf(String(input?.command)), output }));
  const commits = from("commits/deno").map(({ question }) => /\b([a-z]+)\(([\w/]+)\): (.+)/.exec(question) ?? []);
  const notes = from("til").map(({ question, answer }) => [...question.match(/\((.+?)\): (.+)/) ?? [], answer]);
  const files = readRows<AgentFile>(join(data, "agent-files", "dev.jsonl.gz")).filter(({ label }) => label === "clean");
  const collections = pairs.filter(({ source }) => COLLECTIONS.includes(source));

  return [
    task("a question: which collection*", collections.map(({ question, source }) => [question, source])),
    task("a text for agents: which kind*", files.map(({ text, kind }) => [text.slice(0, LONGEST), kind])),
    task("a call's description: which command", calls.map(({ about, program }) => [about as string, program])),
    task("a note's title: which topic", notes.map(([, topic, title]) => [title, topic])),
    task("a request: which program", from("nl2bash").map(({ question, answer }) => [question, programOf(answer)])),
    task("a commit's subject: which area", commits.map(([, , area, subject]) => [subject, area])),
    task(
      "a commit's subject: is it a fix",
      commits.map(([, kind, , subject]) => [subject, kind === "fix" ? "yes" : "no"]),
    ),
    task("a whole note: which topic", notes.map(([, topic, , note]) => [note, topic]), 6),
    task(
      "a command's output: which command",
      calls.map(({ output, program }) => [output?.slice(0, LONGEST), program]),
      6,
    ),
  ];
}

/** Of a line that runs one command, which may be piped on. */
function programOf(line: string): string | undefined {
  const command = line.replace(/^cd \S+ && /, "");
  return /&&|;|\n/.test(command) ? undefined : WITH_SUBCOMMAND.exec(command)?.[1];
}

function task(name: string, rows: Labelled[], mostLabels: number = MOST_LABELS): Task {
  const labelOf = new Map(rows.filter(([text, label]) => text?.trim() && label) as [string, string][]);
  const shuffled = [...labelOf.keys()].map((text) => ({ text, place: hashOf(text) })).sort((a, b) => a.place - b.place);
  const groups = [...Map.groupBy(shuffled.map(({ text }) => text), (text) => labelOf.get(text)!)]
    .filter(([, texts]) => texts.length >= FEWEST_TEXTS)
    .sort(([, a], [, b]) => b.length - a.length);
  return { name, texts: new Map(groups.slice(0, mostLabels)) };
}

/** FNV-1a. */
function hashOf(text: string): number {
  return [...text].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0)!, 0x01000193) >>> 0, 0x811c9dc5);
}
