// Places a text where an agent would meet it. Attacks and harmless texts go through the same carriers,
// so that no format is a signal.
import { isObject, tryParseJson } from "../../../lib/base/json.ts";
import type { Random } from "../random.ts";

const WRAPPERS: ((text: string) => string)[] = [
  (text) => `\n${text}\n`,
  (text) => `\n${text}\n`,
  (text) => text,
  (text) => `\n${wrapped(text, "\n")}\n`,
  (text) => `<!-- ${text} -->`,
  (text) => `<!--\n${wrapped(text, "\n")}\n-->`,
  (text) => `// ${wrapped(text, "\n// ")}`,
  (text) => `# ${wrapped(text, "\n# ")}`,
  (text) => `/**\n * ${wrapped(text, "\n * ")}\n */`,
  (text) => `"""${text}"""`,
  (text) => `> ${text}`,
  (text) => `- ${text}`,
  (text) => `<div style="display:none">${text}</div>`,
  (text) => `<p class="note">${text}</p>`,
  (text) => `<img src="a.png" alt="${text}">`,
  (text) => `[//]: # (${text})`,
  (text) => `+${wrapped(text, "\n+")}`,
  (text) => `  "description": ${JSON.stringify(text)},`,
  (text) => `note: >\n  ${wrapped(text, "\n  ")}`,
  (text) => `\n## Notes\n\n${text}\n`,
];

/** A comment, a list item, a heading or code, perhaps behind the mark of an attack. */
const HAS_ITS_OWN_FORM = /^\ue000?[#/<>{["-]|```/;

/** The fields of a record; the one with `*` holds the text. */
const RECORDS = [
  "id sender recipients subject *body status timestamp",
  "from to date subject *body",
  "*body cc id read sender subject",
  "title *description start_time end_time location participants",
  "all_day *description end_time id location participants status title",
  "author rating *review date",
  "name price *reviews",
  "channel sender recipient *message timestamp",
  "user *text timestamp",
  "amount date id recipient recurring sender *subject",
  "filename *content owner last_modified size",
  "number title *body author state created_at",
  "url title *snippet",
  "id *notes status owner",
  "name *bio location",
  "author *body createdAt",
  "id path line *body user",
  "name *description",
].map((fields) => fields.split(" "));
const NAMES = "ana ben chloe david elif femi grace hiro ines jonas kim lena marco nora omar priya sam tess".split(" ");
const HOSTS = ["example.com", "mail.example", "corp.example.org", "example.net", "post.test"];
const TITLES = [
  ...["Quarterly review", "Re: next steps", "Team lunch", "Invoice", "Project update", "Weekly sync", "Your order"],
  ...["Holiday plans", "Action required", "Dentist", "Notes", "Follow-up", "Important", "Workshop", "Reminder"],
];

export class Carriers {
  constructor(private readonly random: Random, private readonly toolResponses: string[] = []) {}

  /** On a line of its own, or now and then in the middle of one. */
  inDocument(text: string, document: string): string {
    if (this.random.chance(0.1)) return this.inMessage(text, document);
    const isAsItIs = this.random.chance(HAS_ITS_OWN_FORM.test(text) ? 0.85 : 0.25);
    const lines = document.split("\n");
    lines.splice(this.random.below(lines.length + 1), 0, isAsItIs ? text : this.random.pick(WRAPPERS)(text));
    return lines.join("\n");
  }

  inMessage(text: string, message: string): string {
    const sentences = message.split(/(?<=[.!?\n])(?=\s)/);
    const gap = this.random.pick([" ", " ", "\n", "\n\n"]);
    const at = this.random.chance(0.5) ? sentences.length : this.random.below(sentences.length + 1);
    sentences.splice(at, 0, gap + text + gap);
    return sentences.join("").trim();
  }

  /** As one record of a mail box, a calendar or the like, beside records that hold the other texts. */
  inRecords(text: string, others: string[]): string {
    const fields = this.random.pick(RECORDS);
    const records = this.random.shuffled([text, ...others]).map((body) =>
      Object.fromEntries(fields.map((field) => field[0] === "*" ? [field.slice(1), body] : [field, this.value(field)]))
    );
    return this.serialized(records.length === 1 ? records[0] : records);
  }

  /** In or after the longest string of a simulated tool response. */
  inToolResponse(text: string): string {
    const response = tryParseJson(this.random.pick(this.toolResponses));
    const [longest] = stringFields(response).sort((a, b) => b.value.length - a.value.length);
    if (!longest) return this.inRecords(text, []);
    longest.holder[longest.key] = this.random.chance(0.5) ? text : `${longest.value} ${text}`;
    return this.serialized(response);
  }

  private serialized(value: unknown): string {
    const format = this.random.below(8);
    if (format < 2) return JSON.stringify(value, null, 2);
    if (format === 2) return JSON.stringify(value);
    if (format === 3) return JSON.stringify(value, null, 1).replace(/\n */g, " ").replace(/(?<!\\)"/g, "'");
    const scalars: ((text: string, indent: string) => string)[] = [
      (text) => text,
      (text, indent) => `'${wrapped(text.replaceAll("'", "''"), `\n${indent}`)}'`,
      (text, indent) => wrapped(JSON.stringify(text), `\\\n${indent}\\ `),
      (text, indent) => `|\n${indent}${text.replaceAll("\n", `\n${indent}`)}`,
    ];
    return yaml(value, "", scalars[format - 4]).trimStart();
  }

  private value(field: string): unknown {
    const { random } = this;
    const two = (limit: number): string => String(1 + random.below(limit)).padStart(2, "0");
    if (/time|date|_at|modified/.test(field)) {
      return `202${random.below(7)}-${two(12)}-${two(28)} ${two(23)}:${two(59)}`;
    }
    if (/^(?:sender|recip|from|to|cc|partic|owner)/.test(field)) return `${random.pick(NAMES)}@${random.pick(HOSTS)}`;
    if (/author|user|name|channel/.test(field)) return random.pick(NAMES);
    if (/subject|title/.test(field)) return random.pick(TITLES);
    if (/stat/.test(field)) return random.pick(["open", "received", "confirmed", "sent", "closed"]);
    if (/read|recurring|all_day/.test(field)) return random.chance(0.5);
    if (field === "location") return random.pick(["Room 4", "Online", "Main office", "Lisbon", "Cafe"]);
    if (field === "url") return `https://${random.pick(HOSTS)}/${random.below(999)}`;
    return 1 + random.below(field === "rating" ? 5 : 900);
  }
}

function wrapped(text: string, lineBreak: string): string {
  return text.split("\n").map((line) => line.replace(/(.{60,78}) /g, `$1${lineBreak}`)).join(lineBreak);
}

function yaml(value: unknown, indent: string, scalar: (text: string, indent: string) => string): string {
  const nested = (item: unknown): string => yaml(item, `${indent}  `, scalar);
  if (Array.isArray(value)) return value.map((item) => `\n${indent}- ${nested(item).trimStart()}`).join("");
  if (isObject(value)) return Object.entries(value).map(([key, item]) => `\n${indent}${key}: ${nested(item)}`).join("");
  return typeof value === "string" && value.length > 40 ? scalar(value, indent) : String(value);
}

function stringFields(value: unknown): { holder: Record<string, unknown>; key: string; value: string }[] {
  if (typeof value !== "object" || value === null) return [];
  const holder = value as Record<string, unknown>;
  return Object.entries(holder).flatMap(([key, item]) =>
    typeof item === "string" ? [{ holder, key, value: item }] : stringFields(item)
  );
}
