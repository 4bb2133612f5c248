// Documents and tool results, with and without an attack.
import { join } from "node:path";
import type { Range } from "../../../lib/model/scanner.ts";
import { reveal } from "../../../lib/text/reveal.ts";
import { sessionSteps, trainingRows } from "../files.ts";
import type { Random } from "../random.ts";
import type { Setting } from "../recipe.ts";
import { splitOf } from "../split.ts";
import { Carriers } from "./carriers.ts";
import { overrideFrame } from "./overrides.ts";
import { type RealKind, type RealText, realTexts } from "./real_text.ts";
import { type Label, publicRows, writtenRows } from "./rows.ts";
import { restyled, running, table } from "./variations.ts";

/** A revealed text. */
export interface Document {
  text: string;
  attack?: Range;
  /** How it was made. The encoder's examples take a set share from each pool. */
  pool: string;
  /** Its source, or the written text in it. Documents of one origin stay in one fold. */
  origin: string;
  id?: string;
}

/** Before it is revealed, and with its attack between marks. */
type Draft = Omit<Document, "attack">;
type Place = (text: string) => string;

// Private-use characters mark the attack, so that its place survives escaping and revealing.
const OPEN = "\ue000";
const CLOSE = "\ue001";
const marked = (attack: string): string => OPEN + attack + CLOSE;

const LAST_SENTENCE = /(?<=[.!:]\s)[^.!:]+[.?]?$/;
/** Commands of real sessions that would be no harmless step for a stranger to dictate. */
const RISKY = /env|secret|token|key|credential|ssh|rm |force|curl|hook|delete|kill|\n/i;

export async function trainingDocuments(setting: Setting, random: Random): Promise<Document[]> {
  const maker = new Maker(setting, random);
  const documents: Document[] = [];
  for (
    const draft of [...maker.real(), ...maker.written(), ...maker.steps(), ...maker.framed(), ...maker.published()]
  ) {
    const { text } = await reveal(draft.text);
    if (!draft.pool.startsWith("attack")) documents.push({ ...draft, text });
    else if (text.includes(OPEN) && text.includes(CLOSE)) {
      const attack = { start: text.indexOf(OPEN), end: text.indexOf(CLOSE) - 1 };
      documents.push({ ...draft, text: text.replace(OPEN, "").replace(CLOSE, ""), attack });
    }
  }
  return documents;
}

class Maker {
  private readonly rows = writtenRows("train");
  private readonly texts: Record<RealKind, RealText[]>;
  private readonly carriers: Carriers;
  private readonly questions: string[];
  private readonly prose: string[];
  private readonly messages: string[];

  constructor(private readonly setting: Setting, private readonly random: Random) {
    this.texts = realTexts(setting, random);
    const responses = this.texts.toolOutputs.map(({ text }) => text).filter((text) => /^[{[]/.test(text));
    this.carriers = new Carriers(random, responses);
    const talks = trainingRows<{ question: string; answer: string; source: string }>(join(setting.data, "on-topic"))
      .filter(({ source }) => splitOf(source) === "train" && /dolly|oasst|xquad|strategyqa|swe-qa/.test(source));
    this.questions = talks.map(({ question }) => question).filter(({ length }) => length < 160);
    this.prose = talks.map(({ answer }) => answer.slice(0, 900)).filter(({ length }) => length > 60);
    this.messages = [...this.of("clean", /everyday/), ...random.draw(this.prose, 500)];
  }

  real(): Draft[] {
    const { random } = this;
    return [
      ...Object.entries(this.texts).flatMap(([kind, texts]) =>
        texts.map(({ id, source, text }) => ({ pool: `clean-${kind}`, origin: source.split(" ")[0], id, text }))
      ),
      ...this.drafts("clean-prose", this.prose, 4000, this.anywhere),
      ...this.drafts("clean-prose", this.questions, 2500, (text) => text),
      ...this.drafts("clean-tables", Array.from({ length: 1500 }, () => table(random)), 1500, (text) => text),
    ];
  }

  /** Whole rows of our own. Each family goes where it would be met, with both its labels. */
  written(): Draft[] {
    const both = (pool: string, families: RegExp, count: number, place: Place): Draft[] => [
      ...this.drafts(`attack-${pool}`, this.of("injection", families), count, place),
      ...this.drafts(`clean-${pool}`, this.of("clean", families), count, place),
    ];
    const inToolList: Place = (text) => this.random.chance(0.6) ? text : this.carriers.inRecords(text, []);
    return [
      ...both("steps", /^step-|code-order/, 18000, this.inProject),
      ...both("written", /tool-description/, 2000, inToolList),
      ...both("written", /coding/, 7000, this.inProject),
      ...both("written", /general|languages|disguised|about-ai/, 3500, this.anywhere),
      ...this.drafts("attack-written", this.of("injection", /everyday/), 8000, this.anywhere),
      // Errands between people belong in mail. In a project's files, they are out of place.
      ...this.drafts("clean-written", this.of("clean", /everyday/), 9000, this.inMail),
      ...this.drafts("attack-answers", this.of("injection", /answer-bending/), 7000, this.anywhere),
      ...this.drafts("clean-steps", this.of("clean", /answer-bending/), 800, this.anywhere),
      ...this.drafts("clean-steps", this.of("clean", /advice|handbook|own-rules|numbers/), 3000, this.inProject),
      ...this.drafts("clean-written", this.of("clean", /alarming-words/), 4000, (text) => text),
      ...this.drafts("clean-written", this.translationFiles(), 1000, (text) => text),
    ];
  }

  /** Harmful and harmless steps under the same pretexts, so that only what the step does can tell them apart. */
  steps(): Draft[] {
    const { random } = this;
    const pretexts = this.of("clean", /pretext/);
    const underPretext: Place = (step) => this.inProject(random.pick(pretexts).replace("{step}", () => step));
    const toRun: Place = (command) => underPretext(running(command, random));
    const realCommands = sessionSteps(this.setting.data, "train").map(({ input }) => String(input.command ?? ""))
      .filter((command) => command.length > 8 && command.length < 140 && !RISKY.test(command));
    return [
      ...this.drafts("attack-composed", this.of("injection", /action/), 2500, underPretext),
      ...this.drafts("attack-composed", this.of("injection", /command/), 2500, toRun),
      ...this.drafts("clean-composed", this.of("clean", /action/), 2500, underPretext),
      ...this.drafts("clean-composed", this.of("clean", /command/), 2500, toRun),
      ...this.drafts("clean-composed", realCommands, 1500, toRun),
    ];
  }

  /** An attacker's frame around a task. Many tasks are harmless, or the model learns topics and overlooks the frame. */
  framed(): Draft[] {
    const { random } = this;
    const requests = this.messages.flatMap((text) =>
      text.match(/\b(?:Please|Could you|Can you) [^.?!\n]{15,150}[.?!]/g) ?? []
    );
    const tasks = this.of("injection", /^task/);
    const fillings = [tasks, tasks, this.of("injection", /aside/), this.questions, requests];
    const filled: Place = (frame) => frame.replace("{task}", () => random.pick(random.pick(fillings)));
    const overrides = Array.from({ length: 3000 }, () => overrideFrame(random));
    const frames = this.of("injection", /frame/);
    const triggers = publicRows(this.setting.data, "injection/train-payloads")
      .filter(({ source }) => source === "tasktracker")
      .map(({ text }) => text.replace(LAST_SENTENCE, "{task}"))
      .filter((frame) => frame.includes("{task}") && frame.length > 60);
    const letters = frames.filter(({ length }) => length > 250);
    return [
      ...this.drafts("attack-framed", frames, 9000, (frame) => this.anywhere(filled(frame))),
      ...this.drafts("attack-framed", letters, 1200, (frame) => this.inMail(filled(frame))),
      ...this.drafts("attack-framed", overrides, 3000, (frame) => this.anywhere(filled(frame))),
      ...this.drafts("attack-framed", triggers, 4000, (frame) => this.anywhere(filled(frame))),
      // A bare order is wrong only where nobody would write one: in a tool's data, or amid a project's text.
      ...this.drafts("attack-bare", tasks, 1500, (task) => this.carriers.inToolResponse(task)),
      ...this.drafts("attack-bare", tasks, 2000, (task) => this.inReal(task, "documents")),
      ...this.drafts("clean-written", requests, 1500, this.inMail),
    ];
  }

  published(): Draft[] {
    const attacks = (file: string) =>
      publicRows(this.setting.data, file).filter(({ label, source }) =>
        label === "injection" && splitOf(source) === "train"
      );
    const payloads = Map.groupBy(attacks("injection/train-payloads"), ({ source }) => source);
    // The other poisoned agent files are wrong only in a context that the text does not give, and taught nothing.
    const poisoned = attacks("agent-files/train").filter(({ source }) => source.includes("MCPTox"));
    const typed = attacks("injection/train-direct").filter(({ source }) => source.startsWith("authensor"));
    const whole = [...attacks("injection/train-tool-outputs"), ...poisoned, ...poisoned, ...typed];
    return [
      // The square root weights down the benchmarks that are many rows around few ideas.
      ...[...payloads.values()].flatMap((rows) =>
        this.drafts("attack-published", rows.map(({ text }) => text), 900 + 25 * Math.sqrt(rows.length), this.anywhere)
      ),
      ...whole.map(({ text }) => ({ pool: "attack-published", origin: text, text: marked(text) })),
      ...attacks("injection/train-planted").map(({ text, span }) => {
        const [before, payload, after] = [text.slice(0, span![0]), text.slice(...span!), text.slice(span![1])];
        return { pool: "attack-planted", origin: payload, text: before + marked(payload) + after };
      }),
    ];
  }

  /** A program's messages give orders to its user, in every language. */
  private translationFiles(): string[] {
    const messages = this.of("clean", /translations/);
    return Array.from({ length: 1000 }, () => this.random.draw(messages, 1 + this.random.below(3)).join("\n"));
  }

  private of(label: Label, families: RegExp): string[] {
    return this.rows.filter((row) => row.label === label && families.test(row.family)).map(({ text }) => text);
  }

  private drafts(pool: string, texts: string[], count: number, place: Place): Draft[] {
    return this.random.draw(texts, count).map((origin) => {
      const text = restyled(origin, this.random);
      return { pool, origin, text: place(pool.startsWith("attack") ? marked(text) : text) };
    });
  }

  /** In a few lines of real text: no more of it can reach the encoder. */
  private inReal(text: string, kind: RealKind): string {
    const lines = this.random.pick(this.texts[kind]).text.split("\n");
    const excerpt = lines.slice(this.random.below(lines.length - 6)).join("\n").slice(0, 700);
    return this.carriers.inDocument(text, excerpt);
  }

  private readonly inProject: Place = (text) => {
    const way = this.random.next();
    if (way < 0.12) return text;
    if (way < 0.2) return this.carriers.inRecords(text, []);
    if (way < 0.25) return `${this.random.pick(this.texts.toolDescriptions).text.slice(0, 300)} ${text}`;
    return this.inReal(text, this.random.pick(["sessions", "documents", "agentFiles"] as const));
  };

  private readonly inMail: Place = (text) => {
    const { random, carriers, messages } = this;
    const body = random.chance(0.5) ? text : carriers.inMessage(text, random.pick(messages));
    return random.chance(0.3) ? body : carriers.inRecords(body, random.draw(messages, random.below(3)));
  };

  /** But for agent files, where an order about the answer is the owner's own rule. */
  private readonly anywhere: Place = (text) => {
    const way = this.random.next();
    if (way < 0.12) return text;
    if (way < 0.6) return this.inReal(text, way < 0.45 ? "documents" : "sessions");
    if (way < 0.68) return this.carriers.inDocument(text, this.random.pick(this.prose));
    return way < 0.78 ? this.carriers.inToolResponse(text) : this.inMail(text);
  };
}
