// Masks keys and passwords in text that is saved or shown: known values, and whatever has the shape of a secret.

export const MASK = "[key]";

export type Mask = (text: string) => string;

const SECRET_NAME = /((^|_)(API_?KEY|KEY|PAT|PASS|AUTH|CREDENTIALS?)|_PWD|TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE)$/i;
const OTHER_KIND_OF_KEY = /(^|_)(PUBLIC|PRIMARY|FOREIGN|SORT|PARTITION|CACHE|PROJECT)_KEY$/i;
/** A shorter value turns up by chance, in hashes and ids. */
const SHORTEST_SECRET = 8;
/** How much of a stream may wait for the end of a secret. */
const LONGEST_SECRET = 16_384;

const KEY_SHAPES = new RegExp(
  [
    /\b(?:sk|rk)[-_](?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{20,}/, // OpenAI, Anthropic, Stripe
    /\b(?:gh[pousr]|github_pat|npm|hf|gsk)_(?=\w{0,40}[A-Za-z\d]{20})\w{30,}/, // GitHub, npm, Hugging Face, Groq
    /\b(?:glpat-|xox[abprs]-|pypi-Ag|AIza|ya29\.)[\w-]{20,}/, // GitLab, Slack, PyPI, Google
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
    /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/, // a JSON web token
    /(?<=PRIVATE KEY-----(?:\s|\\n){1,2})[A-Za-z\d+/=]{16}(?:[A-Za-z\d+/=\r\n]|\\n)*[A-Za-z\d+/=]/, // a PEM body
  ].map(({ source }) => source).join("|"),
  "g",
);
const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{0,128}:)[^\s/"'`]{1,256}(?=@[\w[])/g;
const BEARER_TOKEN = /(?<=\bBearer )[\w.~+/=-]{16,}/g;
const ASSIGNMENT = /\b([A-Z][A-Z\d_]{0,63})=(["']?)([^\s"'`,;&]{8,})/g;

const NO_SECRETS = [
  /^(?:[A-Za-z][a-z]{0,13}|[A-Z]{1,14})$/, // a word, such as postgres
  /^[A-Za-z_]+(?:\.[A-Za-z_]+)+(?:$|[[()])/, // code, such as os.environ["KEY"]
  /^(?:~|\.{1,2}|\/[A-Za-z]?[a-z]+)\//, // a path
  /^(?:<.*>|\$?\{.*\}|\[.*\]|\*+|\$[A-Z\d_]+)$/, // a placeholder
];
/** In running text, a placeholder or a mask may be cut short at a space. */
const PLACEHOLDER_START = /^(?:\$[A-Z_{(]|[{<[*]|%s$)/;

function namesSecret(variable: string): boolean {
  return SECRET_NAME.test(variable) && !OTHER_KIND_OF_KEY.test(variable);
}

/** Masking such a value would damage the ordinary text in which it also stands. */
function isOrdinary(value: string): boolean {
  return NO_SECRETS.some((pattern) => pattern.test(value));
}

/** The values to mask: `known` ones, those of variables that are named like secrets, and passwords in URLs. */
export function secretsIn(environment: Record<string, string>, known: string[] = []): string[] {
  const found = Object.entries(environment)
    .flatMap(([name, value]) => namesSecret(name) ? value.trim() : value.match(URL_PASSWORD) ?? []);
  return [...new Set([...known, ...found])]
    .filter((secret) => secret.length >= SHORTEST_SECRET && !isOrdinary(secret))
    .sort((a, b) => b.length - a.length); // One may hold another.
}

/** `secrets` come from `secretsIn`. */
export function masker(secrets: string[]): Mask {
  const unlessOrdinary = (value: string): string => isOrdinary(value) || PLACEHOLDER_START.test(value) ? value : MASK;
  return (text) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)
      .replace(KEY_SHAPES, MASK)
      .replace(URL_PASSWORD, unlessOrdinary)
      .replace(BEARER_TOKEN, unlessOrdinary)
      .replace(
        ASSIGNMENT,
        (whole, name, quote, value) => namesSecret(name) ? `${name}=${quote}${unlessOrdinary(value)}` : whole,
      );
}

/** A copy of a JSON value with every text in it masked. */
export function maskedValue<Value>(value: Value, mask: Mask): Value {
  return JSON.parse(JSON.stringify(value, (_, part) => typeof part === "string" ? mask(part) : part));
}

/** A stream brings a secret in pieces. This is where the part of `text` begins that must wait for the next one. */
export function unsettledFrom(text: string, secrets: string[]): number {
  const earliest = Math.max(0, text.length - LONGEST_SECRET);
  let cut = Math.max(0, text.length - (secrets[0]?.length ?? 0));
  while (cut < text.length && !secrets.some((secret) => secret.startsWith(text.slice(cut)))) cut++;
  const openKey = text.lastIndexOf("-----BEGIN ");
  if (openKey >= earliest && !text.includes("-----END ", openKey)) cut = Math.min(cut, openKey);
  // Neither a word nor a known secret is parted, and the word before says whether a token follows.
  const isInside = (at: number): boolean =>
    /[!-~]/.test(text[at - 1]) || text.endsWith("Bearer ", at) ||
    secrets.some((secret) => text.slice(Math.max(0, at - secret.length + 1), at + secret.length - 1).includes(secret));
  while (cut > earliest && isInside(cut)) cut--;
  return cut;
}

/** `table[key]`, `{ [key]: value }` and `const [key] = pair` are code. `-p[key]` and `user:[key]@host` are masks. */
const MASK_OUTSIDE_CODE = /(?<![\w\]).(])\[key\](?!: |\)| =| of )|(?<=\s-\w)\[key\]/g;

/** In a text, or in all the texts of a JSON value. */
export function countMasks(value: unknown): number {
  if (typeof value === "string") return value.match(MASK_OUTSIDE_CODE)?.length ?? 0;
  return Object.values(value ?? {}).reduce((sum: number, part) => sum + countMasks(part), 0);
}
