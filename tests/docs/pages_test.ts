import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readAgentFile } from "../../lib/config/agent_file.ts";
import { parseDeciderFile } from "../../lib/config/decider_file.ts";
import { parseYaml } from "../../lib/config/yaml_file.ts";
import { codeBlocks, prose, readPage } from "../support/markdown.ts";
import { ROOT, Scratch } from "../support/mm.ts";

const namesIn = (folder: string) => readdirSync(join(ROOT, folder));
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...namesIn("docs").filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
  ...namesIn("demos").map((name) => `demos/${name}/README.md`),
];

/** As GitHub makes them from headings. */
function anchorsOf(page: string) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)]
    .map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

for (const page of PAGES) {
  Deno.test(`${page}: each YAML example loads`, async () => {
    for (const example of codeBlocks(page, "yaml")) {
      const askedAgents = [...example.matchAll(/\bconfig: ([\w./-]+)/g)].map(([, path]) => [path, ""]);
      await using scratch = new Scratch(Object.fromEntries(askedAgents));
      const yaml = parseYaml(example, `the example that begins ${JSON.stringify(example.slice(0, 40))}`);
      if (/^decision:/m.test(example)) parseDeciderFile(yaml);
      else await readAgentFile(scratch.path("example.yaml"), yaml);
    }
  });

  Deno.test(`${page}: each link leads to a file and a heading`, () => {
    const links = [...prose(page).matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    assert.deepEqual(broken.map(([link]) => link), []);
  });

  Deno.test(`${page}: each task exists`, () => {
    const { tasks } = JSON.parse(readPage("deno.json"));
    const named = [...readPage(page).matchAll(/\bdeno(?:@\S+)? task (?:-\S+ )*([a-z][\w:]*)/g)].map(([, name]) => name);
    assert.deepEqual(named.filter((name) => !Object.hasOwn(tasks, name)), []);
  });
}
