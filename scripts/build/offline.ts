// The offline route: the current Deno bundles, and Deno 1.41 compiles with a copy of itself as the runtime.
//
// That version embeds no data files, and hashes every embedded module at each start, at about 4 ms a megabyte. So it is
// given only a small loader. The model and the program's chunks are appended to the runtime, and read when needed.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import type { Route } from "./route.ts";
import { COMPILE_FLAGS, inTemporaryFolder, output, ROOT } from "./tools.ts";

/** The last version whose full binary can stand in for denort and that conda-forge has. */
export const OLD_VERSION = "1.41.0";

const OFFLINE = join(ROOT, "scripts/build/offline");
/** As program.ts exports them. Whoever starts one asks for a file of that name beside its own. */
const THREADS = ["worker", "watchdog"];
const OLD_ENGINE = { target: "chrome121", minify: true } as const;

type Files = Map<string, Uint8Array>;

export function offlineRoute(deno: string): Route {
  const compile = async (folder: string, runtime: string, path: string, ...modules: string[]): Promise<void> => {
    const env = { DENORT_BIN: runtime, DENO_DIR: join(folder, "cache"), DENO_NO_UPDATE_CHECK: "1" };
    await output([deno, "compile", ...COMPILE_FLAGS, "--no-config", `--output=${path}`, ...modules], {
      cwd: folder,
      env,
    });
  };
  return {
    name: "offline",

    compile: (path) =>
      inTemporaryFolder(async (folder) => {
        const runtime = join(folder, "runtime");
        await Deno.copyFile(deno, runtime);
        const index = await append(runtime, new Map([...await assets(), ...await chunks(folder)]));
        await writeEntries(folder, index);
        await compile(folder, runtime, path, ...THREADS.map((name) => `--include=${name}.ts`), "mm.js");
      }).finally(esbuild.stop),

    compileEmpty: (path) =>
      inTemporaryFolder(async (folder) => {
        await Deno.writeTextFile(join(folder, "empty.js"), "");
        await compile(folder, deno, path, "empty.js");
      }),
  };
}

async function filesIn(folder: string): Promise<Files> {
  const names = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name).sort();
  return new Map(names.map((name) => [name, Deno.readFileSync(join(folder, name))]));
}

function assets(): Promise<Files> {
  return filesIn(join(ROOT, "lib/model/assets"));
}

/** The program, split at each dynamic import, as CommonJS for the loader. */
async function chunks(folder: string): Promise<Files> {
  const config = JSON.parse(await Deno.readTextFile(join(ROOT, "deno.json")));
  const url = (...parts: string[]): string => pathToFileURL(join(...parts)).href;
  const imports = { ...config.imports, [url(ROOT, "lib/base/assets.ts")]: url(OFFLINE, "assets.ts") };
  const settings = join(folder, "bundle.json");
  await Deno.writeTextFile(settings, JSON.stringify({ ...config, imports }));
  await Deno.copyFile(join(ROOT, "deno.lock"), join(folder, "deno.lock"));

  const bundle = [Deno.execPath(), "bundle", `--config=${settings}`, "--code-splitting"];
  await output([...bundle, `--outdir=${join(folder, "chunks")}`, join(OFFLINE, "program.ts")]);
  const converted: Files = new Map();
  for (const [name, source] of await filesIn(join(folder, "chunks"))) {
    const { code } = await esbuild.transform(source, {
      ...OLD_ENGINE,
      sourcefile: name,
      format: "cjs",
      supported: { "dynamic-import": false },
      define: { "import.meta": "importMeta" },
    });
    converted.set(`./${name}`, new TextEncoder().encode(code));
  }
  return converted;
}

/** Gives each file's offset and size. */
async function append(runtime: string, files: Files): Promise<Record<string, [number, number]>> {
  const index: Record<string, [number, number]> = {};
  for (const [name, bytes] of files) {
    index[name] = [(await Deno.stat(runtime)).size, bytes.length];
    await Deno.writeFile(runtime, bytes, { append: true });
  }
  return index;
}

async function writeEntries(folder: string, index: Record<string, [number, number]>): Promise<void> {
  await esbuild.build({
    ...OLD_ENGINE,
    entryPoints: [join(OFFLINE, "loader.ts")],
    outfile: join(folder, "loader.js"),
    bundle: true,
    format: "esm",
    external: ["node:*"],
    banner: { js: `globalThis.APPENDED_FILES = ${JSON.stringify(index)};` },
  });
  const program = 'import { program } from "./loader.js";';
  await Deno.writeTextFile(join(folder, "mm.js"), `${program} Deno.exit(await (await program.main()).main());`);
  for (const name of THREADS) {
    await Deno.writeTextFile(join(folder, `${name}.ts`), `${program} await program.${name}();`);
  }
}
