// A decider file's question that has examples. Once it is learned, a run only hashes the examples and reads the head.
import { Buffer } from "node:buffer";
import { messageOf } from "../base/errors.ts";
import { MAX_EXAMPLES_BYTES } from "../base/limits.ts";
import { examplesPath } from "../config/question_schema.ts";
import type { YamlFile } from "../config/yaml_file.ts";
import type { Examples, Question } from "../decide/decider.ts";
import { cached, keyOf } from "../learn/cache.ts";
import type { Example, Lesson } from "../learn/examples.ts";
import type { Fitted } from "../learn/fit.ts";
import { type Head, packHead, unpackHead } from "../learn/head.ts";
import { StatusLine } from "../os/status_line.ts";
import { plainLine } from "../text/plain.ts";
import { readSmallFile } from "../text/small_file.ts";
import type { TableRow } from "../text/table.ts";

/** A decider file, and the heads that are known for it, packed and by question id. */
export interface Origin {
  path: string;
  yaml: YamlFile;
  heads: Map<string, string>;
}

export class LearnedQuestion {
  readonly question: Question;
  /** Where the examples stand. */
  readonly file: string;
  readonly #examples: Examples;
  #bytes?: Promise<Uint8Array>;
  #head?: Promise<Head>;

  /** `template` is the state of the check that asks it. */
  constructor(
    readonly id: string,
    { examples, ...question }: Question,
    private readonly origin: Origin,
    private readonly template?: string,
  ) {
    this.question = question;
    this.#examples = examples!;
    this.file = typeof examples === "string" ? examplesPath(origin.path, examples) : origin.path;
  }

  head(): Promise<Head> {
    return this.#head ??= this.#packedHead().then(unpackHead);
  }

  async fit(): Promise<Fitted & { examples: Example[] }> {
    const [{ examplesOf }, { learn }, { embedAll }] = await Promise.all([
      import("../learn/examples.ts"),
      import("../learn/learn.ts"),
      import("./embedder.ts"),
    ]);
    const examples = examplesOf(this.lessonOf(await this.#rows(), this.file));
    const status = new StatusLine();
    const doing = `learning ${plainLine(this.id, 20)} from ${examples.length} examples`;
    try {
      status.show(doing, 0);
      const fitted = await learn(this.question, examples, (texts) => embedAll(texts, (at) => status.show(doing, at)));
      return { ...fitted, examples };
    } finally {
      status.clear();
    }
  }

  lessonOf(rows: TableRow[], file: string): Lesson {
    return {
      question: this.question,
      rows,
      template: this.template,
      placeOf: (line) => `${file}:${line}`,
      errorAt: (path, message) => this.origin.yaml.errorAt([...this.#place, ...path], message),
    };
  }

  /** Read once, so that what is hashed is what is learned. */
  content(): Promise<Uint8Array> {
    if (typeof this.#examples !== "string") return Promise.resolve(Buffer.from(JSON.stringify(this.#examples)));
    return this.#bytes ??= readSmallFile(this.file, MAX_EXAMPLES_BYTES).catch((error) => {
      const remedy = "name a CSV or JSON Lines file, relative to this one";
      throw this.origin.yaml.errorAt([...this.#place, "examples"], `${messageOf(error)}; ${remedy}`);
    });
  }

  get #place(): string[] {
    return ["decision", "questions", this.id];
  }

  async #packedHead(): Promise<string> {
    const { heads } = this.origin;
    if (!heads.has(this.id)) {
      const name = `${await keyOf([this.question, this.template], await this.content())}.head`;
      const bytes = await cached(name, async () => Buffer.from(packHead((await this.fit()).head)));
      heads.set(this.id, new TextDecoder().decode(bytes));
    }
    return heads.get(this.id)!;
  }

  async #rows(): Promise<TableRow[]> {
    if (typeof this.#examples === "string") {
      return (await import("../text/table.ts")).readTable(await this.content(), this.file);
    }
    const lineOf = (index: number): number => this.origin.yaml.lineOf([...this.#place, "examples", index]);
    return this.#examples.map((fields, index) => ({ line: lineOf(index), fields }));
  }
}
