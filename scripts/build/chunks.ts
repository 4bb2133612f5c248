// The program for the offline route: split at each dynamic import, as CommonJS for offline/loader.ts.
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { output, ROOT } from "./tools.ts";

export const OFFLINE = join(ROOT, "scripts/build/offline");
export const OLD_ENGINE = { target: "chrome121", minify: true } as const;

const AS_COMMON_JS = {
  ...OLD_ENGINE,
  format: "cjs",
  // V8 looks up a pattern's Unicode properties as soon as it parses the literal, used or not.
  supported: { "dynamic-import": false, "regexp-unicode-property-escapes": false },
  define: { "import.meta": "importMeta" },
} as const;

/**
 * Splitting leaves a hook's path in some seventy chunks, which take longer to load than a check takes to run. So all
 * that these modules import, and no earlier pack has, is joined again.
 */
const PACKS = [["main.ts"], ["lib/cli/guard.ts"], ["lib/cli/check/run.ts", "lib/cli/check/hook.ts"], [
  "lib/cli/check/direct.ts",
]];

export interface Program {
  files: Map<string, Uint8Array>;
  /** The pack that holds a chunk, for those that are in one. */
  packOf: Record<string, string>;
}

export async function program(scratch: string): Promise<Program> {
  const folder = await split(scratch);
  const sources = new Map(Array.from(Deno.readDirSync(folder), ({ name }) => [
    `./${name}`,
    Deno.readTextFileSync(join(folder, name)),
  ]));
  const { files, packOf }: Program = { files: new Map(), packOf: {} };
  for (const [index, modules] of PACKS.entries()) {
    const name = `./pack-${index}.js`;
    const entries = modules.map((module) => chunkOf(module, sources));
    const { metafile } = await joined(entries, folder, packOf);
    const members = Object.keys(metafile.inputs).filter((path) => path !== "<stdin>").map((path) => `./${path}`);
    files.set(name, (await joined(members, folder, packOf)).outputFiles[0].contents);
    for (const member of members) packOf[member] = name;
  }
  for (const [name, source] of [...sources].sort().filter(([name]) => !(name in packOf))) {
    const { code } = await esbuild.transform(source, { ...AS_COMMON_JS, sourcefile: name });
    files.set(name, new TextEncoder().encode(code));
  }
  return { files, packOf };
}

/** Gives the folder of the chunks. */
async function split(scratch: string): Promise<string> {
  const config = JSON.parse(await Deno.readTextFile(join(ROOT, "deno.json")));
  const url = (...parts: string[]): string => pathToFileURL(join(...parts)).href;
  const imports = { ...config.imports, [url(ROOT, "lib/base/assets.ts")]: url(OFFLINE, "assets.ts") };
  const settings = join(scratch, "bundle.json");
  await Deno.writeTextFile(settings, JSON.stringify({ ...config, imports }));
  await Deno.copyFile(join(ROOT, "deno.lock"), join(scratch, "deno.lock"));
  const folder = join(scratch, "chunks");
  const bundle = [Deno.execPath(), "bundle", `--config=${settings}`, "--code-splitting", `--outdir=${folder}`];
  await output([...bundle, join(OFFLINE, "program.ts")], { cwd: ROOT });
  return folder;
}

/** The bundler heads each module's code with its path. */
function chunkOf(module: string, sources: Map<string, string>): string {
  const [name] = [...sources].find(([, source]) => `\n${source}`.includes(`\n// ${module}\n`)) ?? [];
  if (name === undefined) throw new Error(`no chunk holds ${module}`);
  return name;
}

/** One module that exports each of these chunks under its name, with all that they import at their start. */
function joined(
  chunks: string[],
  folder: string,
  packOf: Program["packOf"],
): Promise<esbuild.BuildResult<{ metafile: true; write: false }>> {
  const leaveOthers: esbuild.Plugin = {
    name: "leave-others",
    setup: (build) =>
      build.onResolve({ filter: /^/ }, ({ path, kind }) => {
        const isOwn = kind === "import-statement" && path.startsWith("./") && !(path in packOf);
        return isOwn ? { path: join(folder, basename(path)) } : { path, external: true };
      }),
  };
  return esbuild.build({
    ...AS_COMMON_JS,
    stdin: { contents: chunks.map((name) => `export * as "${name}" from "${name}";`).join("\n") },
    absWorkingDir: folder,
    plugins: [leaveOthers],
    bundle: true,
    metafile: true,
    write: false,
  });
}
