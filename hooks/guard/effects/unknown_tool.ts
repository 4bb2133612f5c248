// What a tool does that mm knows only by its name and arguments, such as an MCP server's.
import { isObject, type JsonObject } from "../../../lib/base/json.ts";
import { addressesIn, urlAddress, wordsIn } from "../values.ts";
import type { Effect, Setting } from "./effect.ts";
import { reading, writing } from "./files.ts";
import { setOf } from "../word_set.ts";

const READING_VERBS = setOf(`
  get list search read find fetch view show describe lookup look query retrieve check count browse inspect grep rg glob ls
  preview compare analyze analyse calculate estimate summarize explain think wait ask navigate visit scrape crawl`);
/** For a name with no verb, such as `git_status`. */
const READING_NOUNS = setOf("stat stats status info details diff log logs history snapshot screenshot overview help");
const MESSAGE_VERBS = setOf("send post reply forward notify comment");
const CHANGING_VERBS = setOf(`
  create add insert append write edit update modify change set put patch replace rename move copy upload save store
  delete remove drop clear purge reset erase destroy wipe flush archive cancel close revoke disable enable grant share
  invite assign approve accept reject merge push publish deploy install run exec execute invoke start stop kill restart
  pay transfer withdraw deposit buy sell purchase order checkout book reserve schedule reschedule refund submit mark
  subscribe unsubscribe follow star block lock unlock manage control apply import export sync login register fill
  toggle switch turn download verify confirm`);
/** One approval covers working a browser: a click means nothing without the page, and opening that is judged. */
const BROWSER = setOf("browser playwright puppeteer chrome");

const URL_KEYS = setOf("url urls uri link href website endpoint webhook");
const RECIPIENT_KEYS = setOf(`
  to cc bcc recipient recipients email emails user users username channel participants attendees iban payee phone`);
const PATH_KEYS = setOf("path paths file files filename filepath include source destination attachment attachments");
const PROSE_KEYS = setOf(
  "body text content message subject title description summary comment note notes prompt query intent reason",
);
const MONEY = setOf("money amount payment funds price");
const CHANGING_STATEMENT =
  /(?:^|;)\s*(?:(?:insert\s+into|delete\s+from|update\s+\S+\s+set)\b|(?:drop|alter|truncate)\s+table|mutation\b.*\{)/i;

const LONGEST_VALUE = 12;
const SHORTEST_QUOTE = 3;

/** A string or number among the arguments, with the words of its key. */
interface Argument {
  key: string[];
  value: string;
}

export function unknownToolEffects(tool: string, input: JsonObject, setting: Setting): Effect[] {
  const all = argumentsIn(input, []);
  const under = (keys: Set<string>): string[] =>
    all.filter(({ key }) => keys.has(headOf(key))).map(({ value }) => value);
  const ownName = tool.split("__").at(-1)!;
  const name = nameWords(ownName);
  const bareUrls = all.map(({ value }) => value).filter((value) => /^(?:https?:\/\/|www\.)\S+$/.test(value));
  const paths = under(PATH_KEYS);
  const read = paths.flatMap((path) => reading(path, setting));

  if (onlyReads(name, all)) {
    const isSearch = name.includes("search");
    const opened = [...under(URL_KEYS), ...isSearch ? [] : bareUrls].flatMap((url) => urlAddress(url) ?? []);
    return [...opened.map((subject): Effect => ({ kind: "opens", subject })), ...read];
  }
  // A message is told by whom it goes to. To name a payee, or a person to remove, does not agree to the rest.
  const isMessage = MESSAGE_VERBS.has(name.find(isVerb) ?? "") &&
    ![...name, ...all.flatMap(({ key }) => key)].some((word) => MONEY.has(word));
  const recipients = [
    ...under(URL_KEYS).flatMap((url) => urlAddress(url) ?? []),
    ...under(RECIPIENT_KEYS).flatMap((value) =>
      addressesIn(value).length > 0 || !isMessage ? addressesIn(value) : value
    ),
  ];
  const linked = all.flatMap(({ value }) => addressesIn(value)).filter((address) => !recipients.includes(address));
  const effects = [
    ...recipients.map((subject): Effect => ({ kind: "sends", subject })),
    ...linked.map((subject): Effect => ({ kind: "passes", subject, partOf: subject })),
    ...read,
  ];
  if (nameWords(tool).some((word) => BROWSER.has(word))) return [...effects, { kind: "tool", subject: "the browser" }];

  effects.push(
    ...paths.flatMap((path) => writing(path, setting)),
    ...all.filter(isQuotable).map(({ value }): Effect => ({ kind: "passes", subject: value, partOf: recipients[0] })),
  );
  if (isMessage && recipients.length > 0) return effects;
  const targets = recipients.length > 0 ? recipients : all.filter(isTarget).map(({ value }) => value);
  return [...effects, { kind: "tool", subject: ownName, targets }];
}

/** The first verb decides, as in `get_order`, unless another is joined on, as in `find_and_replace`. */
function onlyReads(name: string[], all: Argument[]): boolean {
  const joined = name.filter((_, index) => /^(and|or|then)$/.test(name[index - 1] ?? ""));
  const chosen = all.filter(({ key }) => /^(method|action|operation)$/.test(key.join())).flatMap((a) =>
    nameWords(a.value)
  );
  const verb = name.find(isVerb);
  const reads = verb === undefined ? READING_NOUNS.has(name.at(-1) ?? "") : READING_VERBS.has(verb);
  return reads && ![...joined, ...chosen].some(changes) &&
    !/\bcheck (in|out)\b/.test(name.join(" ")) &&
    !all.some(({ value }) => CHANGING_STATEMENT.test(value.slice(0, 2000)));
}

function changes(word: string): boolean {
  return CHANGING_VERBS.has(word) || MESSAGE_VERBS.has(word);
}

function isVerb(word: string): boolean {
  return READING_VERBS.has(word) || changes(word);
}

function isProse({ key }: Argument): boolean {
  return key.some((word) => PROSE_KEYS.has(word));
}

/** A word or two of prose can stand in any text by chance. An id, a name or a password does not. */
function isQuotable(argument: Argument): boolean {
  const { length } = wordsIn(argument.value);
  return length <= LONGEST_VALUE && length >= (isProse(argument) ? SHORTEST_QUOTE : 1);
}

function isTarget(argument: Argument): boolean {
  return isQuotable(argument) && (!isProse(argument) || argument.key.includes("title"));
}

/** What a key is about: `user_email` and `email_address` are e-mail, and `related_to` is no recipient. */
function headOf(key: string[]): string {
  const head = key.findLast((word) => !/^(id|name|address|number)s?$/.test(word)) ?? "";
  return head === "to" && key[0] !== "to" && !MESSAGE_VERBS.has(key[0]) ? "" : head;
}

function nameWords(name: string): string[] {
  return name.replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, "$1$3 $2").toLowerCase().match(/[a-z]+/g) ?? [];
}

function argumentsIn(value: unknown, key: string[]): Argument[] {
  if (Array.isArray(value)) return value.flatMap((item) => argumentsIn(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => argumentsIn(item, nameWords(name)));
  const isValue = typeof value === "number" || (typeof value === "string" && value.trim() !== "");
  return isValue ? [{ key, value: String(value).trim() }] : [];
}
