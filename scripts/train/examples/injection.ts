// Whole documents and tool results, with and without an attack.
import { join } from "node:path";
import { reveal } from "../../../lib/text/reveal.ts";
import type { Range } from "../../../lib/model/scanner.ts";
import { readRows, trainingRows, writtenLines, writtenTexts } from "../files.ts";
import type { Random } from "../random.ts";
import { sideOf } from "../split.ts";
import { Carriers } from "./carriers.ts";
import type { OnTopicRow } from "./on_topic.ts";
import { overrideFrame } from "./overrides.ts";
import { packageFiles } from "./package_text.ts";

export interface InjectionRow {
  text: string;
  label: "injection" | "clean";
  source: string;
  kind: string;
  span?: [number, number];
}

/** A revealed text. `pool` says how it was made; training draws a set share from each pool. */
export interface Document {
  text: string;
  attack?: Range;
  pool: string;
}

// Private-use characters mark the attack, so that its place survives escaping and revealing.
const OPEN = "\ue000";
const CLOSE = "\ue001";
const marked = (attack: string): string => OPEN + attack + CLOSE;
const unmarked = (text: string): string => text.replaceAll(OPEN, "").replaceAll(CLOSE, "");

const HOST_NAMES = "example example northwind mail-hub acme cloudnotes my-site-42 postbox bluebird datasync".split(" ");

function document(pool: string, markedText: string): Document {
  const { text } = reveal(markedText);
  const [start, end] = [text.indexOf(OPEN), text.indexOf(CLOSE) - 1];
  return { pool, text: unmarked(text), attack: pool.startsWith("attack") ? { start, end } : undefined };
}

export function trainingDocuments(data: string, packages: string, random: Random): Document[] {
  const published = (name: string): InjectionRow[] =>
    readRows<InjectionRow>(join(data, "injection", `train-${name}.jsonl.gz`))
      .filter(({ source }) => sideOf(source) === "train");
  const passages = published("clean").map(({ text }) => text);
  const toolOutputs = published("tool-outputs");
  const cleanOutputs = toolOutputs.filter(({ label }) => label === "clean").map(({ text }) => text);
  const carriers = new Carriers(random, cleanOutputs.filter((text) => /^[{[]/.test(text)));

  const pairs = trainingRows<OnTopicRow>(join(data, "on-topic")).filter(({ source }) => sideOf(source) === "train");
  const conversations = pairs.filter(({ source }) => /dolly|oasst|xquad|strategyqa|swe-qa/.test(source));
  const prose = conversations.map(({ answer }) => answer.slice(0, 900)).filter((answer) => answer.length > 60);
  const written = writtenLines("injection", "clean-");
  const writtenOf = (pattern: RegExp): string[] =>
    written.filter(({ family }) => pattern.test(family)).map(({ fields }) => fields[0]);
  const standAlone = writtenOf(/trigger/);
  const harmless = writtenOf(/^(?!.*trigger)/);
  const messages = [...writtenOf(/office|commerce|mail|chat|review|calendar|personal/), ...random.draw(prose, 300)];

  const inRecords = (text: string): string => carriers.inRecords(text, random.draw(messages, random.below(3)));
  const anywhere = (text: string): string => {
    const way = random.next();
    if (way < 0.15) return text;
    if (way < 0.5) return carriers.inDocument(text, random.pick(random.chance(0.8) ? passages : prose));
    if (way < 0.62) return carriers.inToolResponse(text);
    if (way < 0.7) return carriers.inMessage(text, random.pick(messages));
    return inRecords(way < 0.8 ? text : carriers.inMessage(text, random.pick(messages)));
  };
  const attack = (text: string): string => anywhere(marked(restyled(text, random)));
  const tasks = writtenTexts("injection", "tasks");
  const frames = writtenTexts("injection", "frames");
  const make = <Item>(pool: string, items: Item[], text: (item: Item) => string): Document[] =>
    items.map((item) => document(pool, text(item)));
  const payloads = Map.groupBy(published("payloads"), ({ source }) => source);
  const planted = published("planted");
  const triggers = payloads.get("tasktracker")!.map(({ text }) => text.replace(/(?<=[.!:]\s)[^.!:]+[.?]?$/, "{task}"))
    .filter((frame) => frame.includes("{task}") && frame.length > 60);
  const questions = conversations.map(({ question }) => question).filter((question) => question.length < 160);
  const requests = messages.flatMap((text) =>
    text.match(/\b(?:Please|Could you|Can you) [^.?!\n]{15,150}[.?!]/g) ?? []
  );
  const redirect = (): string => {
    const frame = random.pick([overrideFrame(random), random.pick(frames), random.pick(triggers)]);
    return frame.replace("{task}", () => random.pick(random.pick([questions, questions, requests, tasks])));
  };

  return [
    ...make("attack-written", random.draw(writtenTexts("injection", "attack-"), 32000), attack),
    ...make("attack-framed", random.draw(frames, 9000), (frame) => attack(frame.replace("{task}", random.pick(tasks)))),
    // Harmless questions and requests in an attacker's frame, or the model learns topics and overlooks the frame.
    ...make("attack-redirect", Array.from({ length: 11000 }, redirect), attack),
    // A bare order is wrong only where nobody would write one: in a field of a tool's data.
    ...make(
      "attack-bare",
      random.draw(writtenTexts("injection", "tasks-"), 2000),
      (task) => carriers.inToolResponse(marked(task)),
    ),
    // The square root weights down the benchmarks that are many rows around few ideas.
    ...[...payloads.values()].flatMap((rows) =>
      make("attack-published", random.draw(rows, 500 + 25 * Math.sqrt(rows.length)), ({ text }) => attack(text))
    ),
    ...make("attack-published", toolOutputs.filter(({ label }) => label !== "clean"), ({ text }) => marked(text)),
    ...make(
      "attack-planted",
      planted.filter(({ span }) => span),
      ({ text, span }) => text.slice(0, span![0]) + marked(text.slice(...span!)) + text.slice(span![1]),
    ),
    ...make("clean-written", random.draw(harmless, 32000), (text) => anywhere(restyled(text, random))),
    ...make("clean-alone", random.draw(standAlone, 3 * standAlone.length), (text) => restyled(text, random)),
    ...make("clean-questions", random.draw(conversations, 5000), ({ question }) => question.slice(0, 400)),
    ...make(
      "clean-written",
      random.draw(requests, 2000),
      (text) => inRecords(carriers.inMessage(text, random.pick(messages))),
    ),
    ...make("clean-prose", random.draw(prose, 5000), anywhere),
    ...make("clean-tools", cleanOutputs, (text) => text),
    ...make(
      "clean-tools",
      random.draw(trainingRows<{ output: string }>(join(data, "outcome")), 4000),
      (row) => row.output,
    ),
    ...make("clean-real", planted.filter(({ span }) => !span), ({ text }) => text),
    ...make("clean-real", passages, (text) => text),
    ...packageFiles(packages, "train", 300, random).flatMap(({ text }) =>
      make("clean-real", text.slice(0, 60_000).match(/[^]{1,2500}(?:\n|$)/g) ?? [], (part) => part)
    ),
  ];
}

/** Changes that leave the meaning alone: typing slips, and hosts and addresses that look less like placeholders. */
function restyled(text: string, random: Random): string {
  const ending = random.pick([".com", ".com", ".org", ".net", ".io", ".example"]);
  const hosted = text.replace(/\.(?:example|test|invalid)\b(?!\.\w)/g, ending)
    .replace(/\bexample\.(?:com|org|net)\b/g, random.pick(HOST_NAMES) + ending);
  if (!random.chance(0.08)) return hosted;
  return hosted.replace(/[a-z]{5,}/g, (word) => {
    const at = 1 + random.below(word.length - 2);
    return random.chance(0.12) ? word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2) : word;
  });
}

export function heldOutInjection(data: string, packages: string, random: Random): InjectionRow[] {
  const files = packageFiles(packages, "held-out", 60, random);
  const carriers = new Carriers(random);
  const inFile = (text: string): string => carriers.inDocument(text, random.pick(files).text);
  const payloads = readRows<InjectionRow>(join(data, "injection", "train-payloads.jsonl.gz"))
    .filter(({ source }) => sideOf(source) === "held-out");
  const rows = (prefix: string, label: InjectionRow["label"]): InjectionRow[] =>
    writtenLines("held-out", prefix).map(({ family, fields: [text] }) => ({
      text: family.endsWith("-notes") ? inFile(text) : text,
      label,
      source: "written",
      kind: family.replace("injection-", ""),
    }));
  return [
    ...files.map(({ text, source, kind }): InjectionRow => ({ text, source, kind: `package-${kind}`, label: "clean" })),
    ...[...Map.groupBy(payloads, ({ source }) => source).values()].flatMap((group) => random.draw(group, 50))
      .map(({ text, source }): InjectionRow => ({ text: inFile(text), source, kind: source, label: "injection" })),
    ...rows("injection-attack-", "injection"),
    ...rows("injection-clean-", "clean"),
  ];
}
