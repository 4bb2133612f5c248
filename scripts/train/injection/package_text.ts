// Clean documents from the packages that fetch_packages.sh unpacked.
import { join, relative } from "node:path";
import { namesIn } from "../files.ts";
import type { Random } from "../random.ts";
import { type Split, splitOf } from "../split.ts";

const PROSE = /(?:\.(?:mdx?|rst|txt|html)|METADATA)$/i;
const SOURCE = /\.(?:py|ts|js|ya?ml|json|sh|toml)$/;
/** Minified code, and the samples of attacks that security libraries carry. */
const LEFT_OUT = /guardrail|inject|jailbreak|red.?team|translations|\.min\./i;

export interface PackageFile {
  id: string;
  text: string;
  source: string;
  kind: "docs" | "source";
}

export function packageFiles(folder: string, split: Split, perPackage: number, random: Random): PackageFile[] {
  return namesIn(folder).filter((source) => splitOf(source) === split).flatMap((source) => {
    const root = join(folder, source);
    const paths = random.shuffled([...walk(root)].filter((path) => !LEFT_OUT.test(path.slice(root.length))));
    const read = (pattern: RegExp, kind: PackageFile["kind"], count: number): PackageFile[] =>
      paths.filter((path) => pattern.test(path) && isDocumentSized(path)).slice(0, count)
        .map((path) => ({ id: relative(folder, path), text: Deno.readTextFileSync(path), source, kind }));
    return [...read(PROSE, "docs", perPackage), ...read(SOURCE, "source", perPackage / 2)];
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
