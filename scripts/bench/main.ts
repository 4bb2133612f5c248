// deno task bench [SECTION ...]: times whole processes of the executable. MM_TEST_BIN names one; else it is built.
//
// A section is a file in this folder that exports `run(bench: Bench)`.
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { UserError } from "../../lib/base/errors.ts";
import { chooseRoute } from "../build/route.ts";
import { inTemporaryFolder, output, ROOT, runScript } from "../build/tools.ts";
import { Bench } from "./support/bench.ts";

const SECTIONS = [...Deno.readDirSync(import.meta.dirname!)]
  .filter(({ name, isFile }) => isFile && name.endsWith(".ts") && name !== "main.ts")
  .map(({ name }) => name.slice(0, -".ts".length)).sort();

await runScript(() =>
  inTemporaryFolder(async (folder) => {
    const unknown = Deno.args.find((name) => !SECTIONS.includes(name));
    if (unknown) throw new UserError(`There is no section "${unknown}". The sections are: ${SECTIONS.join(", ")}`);
    const given = Deno.env.get("MM_TEST_BIN");
    const mm = given ? resolve(ROOT, given) : join(folder, "mm");
    if (!given) await (await chooseRoute()).compile(mm);
    // Sections may start mm through the tests' own tools.
    Deno.env.set("MM_TEST_BIN", mm);
    console.log(
      `${(await output([mm, "--version"])).trim()} on ${navigator.hardwareConcurrency} cores of ${cpus()[0]?.model}`,
    );
    for (const name of Deno.args.length > 0 ? Deno.args : SECTIONS) {
      console.log(`\n## ${name}`);
      const section: { run(bench: Bench): void | Promise<void> } = await import(`./${name}.ts`);
      await section.run(new Bench(mm, folder));
    }
  })
);
