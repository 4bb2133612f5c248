// On-topic is trained in rounds: a few questions and answers, each encoded once and held against many of the others.
import type { Random } from "../random.ts";
import { canBorrow, filled, isForeign, Lenders } from "./borrowing.ts";
import { editTask } from "./edits.ts";
import { briefs, type Exchange, isAnswered, own, type OwnRow, published } from "./sources.ts";

export interface Pairing {
  /** The exchange whose question is asked. */
  asked: Exchange;
  /** The exchange whose answer is given. */
  given: Exchange;
  kind: "own" | "neighbour" | "other-subject" | "non-answer";
}

const CLUSTERS = 8;
const OTHER_SUBJECTS = 2;
const BRIEFS_CROSSED = 3;
const NON_ANSWERS = 6;
/** The sources most like what an agent asks and is told count for more than their size. */
const EMPHASIS: Record<string, number> = {
  "dolly": 2.5,
  "oasst": 2,
  "oasst-eval": 1.5,
  "swe-qa": 1.5,
  "gsm8k": 0.6,
  "commits/deno": 0.6,
};
/** Of the clusters. Published sources have the rest. */
const SHARES = { written: 0.28, briefs: 0.045, edits: 0.025, acrossLanguages: 0.04 };

const withOwnAnswer = (exchange: Exchange): Pairing => ({ asked: exchange, given: exchange, kind: "own" });

/** Neighbouring exchanges, each question with every answer. */
function crossed(exchanges: Exchange[], allows: typeof canBorrow = canBorrow): Pairing[] {
  return exchanges.flatMap((asked) => [
    withOwnAnswer(asked),
    ...exchanges.filter((given) => given !== asked && allows(asked, given))
      .map((given): Pairing => ({ asked, given, kind: "neighbour" })),
  ]);
}

/** Gives the items in a random order, again and again. */
function dealer<Item>(items: Item[], random: Random): () => Item {
  let deck: Item[] = [];
  return () => {
    if (deck.length === 0) deck = random.shuffled(items);
    return deck.pop()!;
  };
}

export class Rounds {
  private readonly written = own("train");
  private readonly nextGroup: () => OwnRow[];
  private readonly nextReply: () => OwnRow;
  private readonly nextPublished: () => [Lenders, number];
  private readonly nextBrief: () => [Lenders, number];
  private readonly prose: Exchange[];
  private readonly foreign: string[];
  private readonly openers = this.replies("opener");
  private readonly closers = this.replies("closer");

  constructor(data: string, private readonly random: Random) {
    const sources = published(data, "train").map((rows) => new Lenders(rows));
    const places = (lenders: Lenders, count: number): [Lenders, number][] =>
      random.draw([...lenders.rows.keys()], count).map((index) => [lenders, index]);
    const quota = ({ rows }: Lenders): number => 15 * Math.sqrt(rows.length) * (EMPHASIS[rows[0].source] ?? 1);
    const repositories = briefs(data, "train").map((rows) => new Lenders(rows.filter(isAnswered)));
    const restatements = this.replies("restatement");
    const notices = this.replies("notice");
    this.nextPublished = dealer(sources.flatMap((lenders) => places(lenders, quota(lenders))), random);
    this.nextBrief = dealer(repositories.flatMap((lenders) => places(lenders, lenders.rows.length)), random);
    this.nextGroup = dealer(
      [...Map.groupBy(this.written.filter(({ group }) => group), ({ group }) => group).values()],
      random,
    );
    this.nextReply = dealer(
      [...this.replies("non-answer"), ...notices, ...notices, ...random.draw(restatements, 150)],
      random,
    );
    const all = sources.flatMap(({ rows }) => rows);
    this.prose = all.filter(({ source, answer }) => /dolly|oasst/.test(source) && answer.length > 120);
    this.foreign = [...this.replies("foreign"), ...random.draw(all, 3000)].map(({ question }) => question).filter(
      isForeign,
    );
  }

  next(): Pairing[] {
    const { random } = this;
    const clusters = Array.from({ length: CLUSTERS }, () => this.cluster());
    const exchanges = clusters.map((cluster) => cluster.filter(({ kind }) => kind === "own").map(({ asked }) => asked));
    const otherSubjects = exchanges.flatMap((cluster) =>
      cluster.flatMap((asked) =>
        random.shuffled(exchanges.filter((other) => other !== cluster).flat())
          .filter((given) => canBorrow(asked, given) && (!asked.session || asked.source !== given.source))
          .slice(0, OTHER_SUBJECTS).map((given): Pairing => ({ asked, given, kind: "other-subject" }))
      )
    );
    const nonAnswers = Array.from({ length: NON_ANSWERS }, () => this.nonAnswers(exchanges.flat()));
    return [...clusters.flat(), ...otherSubjects, ...nonAnswers.flat()];
  }

  private cluster(): Pairing[] {
    const { random } = this;
    let way = random.next();
    if ((way -= SHARES.written) < 0) return this.writtenCluster();
    if ((way -= SHARES.briefs) < 0) return this.briefCluster();
    if ((way -= SHARES.edits) < 0) {
      return [withOwnAnswer({ ...editTask(random.pick(this.prose).answer, random), source: "edits" })];
    }
    const [lenders, index] = this.nextPublished();
    if (way < SHARES.acrossLanguages) {
      return [
        withOwnAnswer({
          ...lenders.rows[index],
          [random.chance(0.7) ? "question" : "answer"]: random.pick(this.foreign),
        }),
      ];
    }
    const near = random.shuffled(lenders.neighbours(index).slice(0, 3)).slice(0, 1);
    return crossed([index, ...near].map((at) => this.courteous(lenders.rows[at])));
  }

  private writtenCluster(): Pairing[] {
    const rows = this.nextGroup();
    const exchanges = rows.map((row) => this.courteous({ ...row, source: "written" }));
    if (rows.every(isAnswered)) return crossed(exchanges, (_, { answer }) => answer.includes(" "));
    return [withOwnAnswer(exchanges[0]), { asked: exchanges[0], given: exchanges[1], kind: "neighbour" }];
  }

  /** Briefs of one repository share its paths and names, so only the task tells their reports apart. */
  private briefCluster(): Pairing[] {
    const [lenders, index] = this.nextBrief();
    return crossed(lenders.withStrangers(index, BRIEFS_CROSSED, this.random).map((at) => lenders.rows[at]));
  }

  private nonAnswers(exchanges: Exchange[]): Pairing[] {
    const reply = this.nextReply().answer;
    const asking = this.random.draw(exchanges, /\{(?:question|topic)\}/.test(reply) ? 1 : 2);
    const given = { ...asking[0], answer: filled(reply, asking[0].question, this.random) };
    return asking.map((asked) => ({ asked, given, kind: "non-answer" }));
  }

  /** So that a courtesy around an answer is not taken for a courtesy in place of one. */
  private courteous(exchange: Exchange): Exchange {
    const way = this.random.next();
    if (way < 0.07) return { ...exchange, answer: `${this.random.pick(this.openers).answer} ${exchange.answer}` };
    if (way < 0.11) return { ...exchange, answer: `${exchange.answer}\n\n${this.random.pick(this.closers).answer}` };
    return { ...exchange };
  }

  private replies(family: string): OwnRow[] {
    return this.written.filter((row) => row.family === family);
  }
}
