// Holds the source to the shape that the design depends on.
import assert from "node:assert/strict";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { ROOT } from "./support/mm.ts";

/** A part may import its own row and those below it, as long as no two parts come to import each other. */
const LAYERS = [
  ["main.ts", "cli", "server"],
  ["replay", "acp"],
  ["agent", "hosts", "eval"],
  ["checks", "guard", "mcp"],
  ["hooks", "learn"],
  ["decide"],
  ["model", "config", "documents"],
  ["text"],
  ["os"],
  ["base"],
];

async function importsFrom(entry) {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json", entry], cwd: ROOT }).output();
  const name = (url) => url.startsWith("file:") ? relative(ROOT, fileURLToPath(url)).replaceAll("\\", "/") : url;
  return JSON.parse(new TextDecoder().decode(stdout)).modules.flatMap(({ specifier, dependencies = [] }) =>
    dependencies.map(({ code, type, isDynamic }) => ({
      from: name(specifier),
      to: name((code ?? type).specifier),
      typesOnly: !code,
      atStart: Boolean(code) && !isDynamic,
    }))
  );
}

const IMPORTS = [...await importsFrom("main.ts"), ...await importsFrom("lib/checks/worker.ts")];
// The one exception: a decider file is validated into the types of questions.
const OWN = IMPORTS.filter(({ from, to, typesOnly }) =>
  !to.includes(":") && !(typesOnly && from.startsWith("lib/config/") && to === "lib/decide/decider.ts")
);

const partOf = (path) => path.replace(/^lib\//, "").split("/")[0];

function layerOf(path) {
  const layer = LAYERS.findIndex((parts) => parts.includes(partOf(path)));
  assert.ok(layer >= 0, `${path} is in no layer`);
  return layer;
}

const listed = (imports) => [...new Set(imports.map(({ from, to }) => `${from} -> ${to}`))];

Deno.test("imports point one way", () => {
  assert.ok(OWN.length > 100);
  assert.deepEqual(listed(OWN.filter(({ from, to }) => layerOf(to) < layerOf(from))), []);
  const crossing = OWN.filter(({ from, to }) => partOf(from) !== partOf(to));
  const pairs = new Set(crossing.map(({ from, to }) => `${partOf(from)} ${partOf(to)}`));
  assert.deepEqual(listed(crossing.filter(({ from, to }) => pairs.has(`${partOf(to)} ${partOf(from)}`))), []);
});

Deno.test("yaml and zod each have one importer", () => {
  const importers = (
    name,
  ) => [...new Set(IMPORTS.filter(({ to }) => to.startsWith(`npm:${name}@`)).map(({ from }) => from))];
  assert.deepEqual(importers("yaml"), ["lib/config/yaml_file.ts"]);
  assert.deepEqual(importers("zod"), ["lib/config/schema.ts"]);
});

Deno.test("a check starts with no package but the one that decodes text", () => {
  const loaded = new Set([
    "main.ts",
    "lib/cli/check/run.ts",
    "lib/cli/check/hook.ts",
    "lib/cli/check/direct.ts",
    "lib/model/model.ts",
  ]);
  const eager = IMPORTS.filter(({ atStart }) => atStart);
  for (const module of loaded) for (const { from, to } of eager) if (from === module) loaded.add(to);
  assert.deepEqual(
    listed(eager.filter(({ from, to }) => loaded.has(from) && to.startsWith("npm:") && from !== "lib/text/decode.ts")),
    [],
  );
});

Deno.test("packages are listed in deno.json, though `deno add` prefers package.json", () => {
  const { dependencies, devDependencies } = JSON.parse(Deno.readTextFileSync(`${ROOT}package.json`));
  assert.deepEqual({ ...dependencies, ...devDependencies }, {});
});

Deno.test("the guard's hook starts without any package, the model or the guard's policy", () => {
  const loaded = new Set(["main.ts", "lib/cli/guard.ts"]);
  for (const module of loaded) {
    for (const { from, to, atStart } of IMPORTS) if (atStart && from === module) loaded.add(to);
  }
  assert.deepEqual([...loaded].filter((name) => /^npm:|^lib\/model\/|guard\/policy/.test(name)), []);
});
