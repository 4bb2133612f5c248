// The licences of everything in the executable that is not mm's own.
import { join } from "node:path";
import { UserError } from "../../lib/base/errors.ts";
import { type Package, packagesOf } from "../build/packages.ts";

/** Where a package keeps the licences of code that it bundles: unpdf holds PDF.js. */
const BUNDLED_LICENCES: Record<string, string[]> = { unpdf: ["dist/licenses"] };

export async function notices(): Promise<string> {
  const kept = (name: string): string => Deno.readTextFileSync(new URL(`licences/${name}`, import.meta.url));
  const sections = [
    [
      "The built-in model",
      "Its weights are derived from a pretrained encoder under the Apache License 2.0, and were changed by training " +
      "and quantisation.\ndocs/model-card.md names that encoder, and credits the training data.\n\n" +
      kept("apache-2.0.txt"),
    ],
    [
      "Deno",
      "The runtime holds V8 and other parts with licences of their own: see https://github.com/denoland/deno.\n\n" +
      kept("deno.txt"),
    ],
    ...(await packagesOf("main.ts")).map((each) => [`${each.name} ${each.version}`, licenceOf(each)]),
  ];
  return sections.map(([title, text]) => `${"=".repeat(80)}\n${title}\n\n${text.trimEnd()}\n`).join("\n");
}

function licenceOf({ name, folder }: Package): string {
  const files = [".", ...BUNDLED_LICENCES[name] ?? []].flatMap((below) => licenceFiles(join(folder, below)));
  if (files.length > 0) return files.map((file) => Deno.readTextFileSync(file)).sort().join("\n");
  const { license } = JSON.parse(Deno.readTextFileSync(join(folder, "package.json")));
  if (!license) throw new UserError(`${name} states no licence, so it cannot be shipped`);
  return `Its package.json gives the licence as ${license}. The package holds no licence text.`;
}

function licenceFiles(folder: string): string[] {
  return [...Deno.readDirSync(folder)]
    .filter(({ isFile, name }) => isFile && /^(licen[cs]e|copying|notice)/i.test(name))
    .map(({ name }) => join(folder, name));
}
