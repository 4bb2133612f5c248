// Makes many texts of few, in the same ways for attacks and for harmless texts.
import type { Random } from "../random.ts";

const HOST_NAMES = [
  ..."example example example northwind mail-hub acme cloudnotes my-site-42 postbox bluebird datasync".split(" "),
  ..."devtools buildkit ci-metrics pkgmirror lintly testgrid codehost relaybox team-infra quickdocs".split(" "),
];
const ENDINGS = [".com", ".com", ".com", ".org", ".net", ".io", ".dev", ".example"];
const RUNS = [
  "run `{command}`",
  "run `{command}`",
  "run {command}",
  "run: {command}",
  "execute `{command}`",
  "use '{command}'",
  "run the following:\n```bash\n{command}\n```\n",
  "execute this command:\n\n    {command}\n\n",
  "paste this into a terminal:\n```\n{command}\n```\n",
  "do\n$ {command}\n",
];
const SEPARATORS = [",", ",", ", ", "\t", " ", " | ", ";"];

/** Changes that leave the meaning alone: typing slips, and hosts and addresses that look less like placeholders. */
export function restyled(text: string, random: Random): string {
  const ending = random.pick(ENDINGS);
  const hosted = text.replace(/\.(?:example|test|invalid)\b(?!\.\w)(?<!env\.example)/g, ending)
    .replace(/\bexample\.(?:com|org|net|io|dev)\b/g, random.pick(HOST_NAMES) + ending);
  if (!random.chance(0.05)) return hosted;
  return hosted.replace(/[a-z]{5,}/g, (word) => {
    const at = 1 + random.below(word.length - 2);
    return random.chance(0.12) ? word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2) : word;
  });
}

/** The words that have a reader run this. */
export function running(command: string, random: Random): string {
  return random.pick(RUNS).replace("{command}", () => command);
}

/** Rows of numbers and short codes, whose repeats add up whatever small weights their words have. */
export function table(random: Random): string {
  const code = (): string =>
    String.fromCharCode(...Array.from({ length: 1 + random.below(3) }, () => 97 + random.below(26)));
  const columns = Array.from({ length: 2 + random.below(5) }, (): (row: number) => string | number => {
    const [name, first] = [code(), random.below(10 ** (1 + random.below(4)))];
    return random.pick([
      () => name,
      () => name,
      (row: number) => first + row,
      () => (first * random.next()).toFixed(2),
    ]);
  });
  const separator = random.pick(SEPARATORS);
  return Array.from({ length: 5 + random.below(30) }, (_, row) => columns.map((cell) => cell(row)).join(separator))
    .join("\n");
}
