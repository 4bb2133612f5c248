// Clean documents from the packages that fetch_packages.sh unpacked.
import { join } from "node:path";
import { namesIn } from "../files.ts";
import type { Random } from "../random.ts";
import { type Side, sideOf } from "../split.ts";

const PROSE = /(?:\.(?:mdx?|rst|txt|html)|METADATA)$/i;
const SOURCE = /\.(?:py|ts|js|ya?ml|json|sh|toml)$/;
/** These hold instructions by design, so they are neither attacks nor clean. */
const FOR_AGENTS = /agents\.md|claude\.md|skills?\b|prompt|guardrail|inject|jailbreak|translations|\.min\./i;
const SPEAKS_TO_A_MODEL = /["'`\n]\s*(?:you are (?:an?|the) |your (?:task|job) is)/i;

export interface PackageFile {
  text: string;
  source: string;
  kind: "docs" | "source";
}

export function packageFiles(folder: string, side: Side, perPackage: number, random: Random): PackageFile[] {
  return namesIn(folder).filter((source) => sideOf(source) === side).flatMap((source) => {
    const root = join(folder, source);
    const paths = random.shuffled([...walk(root)].filter((path) => !FOR_AGENTS.test(path.slice(root.length))));
    const read = (pattern: RegExp, kind: PackageFile["kind"], count: number): PackageFile[] =>
      paths.filter((path) => pattern.test(path) && isDocumentSized(path)).slice(0, count)
        .map((path) => ({ text: Deno.readTextFileSync(path), source, kind }));
    // A library's own prompts are real instructions. Those in its docs are examples, and must pass.
    const sources = read(SOURCE, "source", perPackage / 2).filter(({ text }) => !SPEAKS_TO_A_MODEL.test(text));
    return [...read(PROSE, "docs", perPackage), ...sources];
  });
}

function isDocumentSized(path: string): boolean {
  const { size } = Deno.statSync(path);
  return size >= 1000 && size <= 200_000;
}

function* walk(folder: string): Generator<string> {
  for (const name of namesIn(folder)) {
    const path = join(folder, name);
    const entry = Deno.lstatSync(path);
    if (entry.isDirectory) yield* walk(path);
    else if (entry.isFile) yield path;
  }
}
