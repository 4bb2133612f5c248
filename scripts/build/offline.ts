// The offline route: the current Deno bundles, and Deno 1.41 compiles with a copy of itself as the runtime.
//
// That version embeds no data files, and hashes every embedded module at each start, at about 4 ms a megabyte. So it is
// given only a small loader. The model and the program's chunks are appended to the runtime, and read when needed.
import { join } from "node:path";
import * as esbuild from "esbuild";
import { OFFLINE, OLD_ENGINE, program } from "./chunks.ts";
import type { Route } from "./route.ts";
import { COMPILE_FLAGS, inTemporaryFolder, output, ROOT } from "./tools.ts";

/** The last version whose full binary can stand in for denort and that conda-forge has. */
export const OLD_VERSION = "1.41.0";

/** As program.ts exports them. Whoever starts one asks for a file of that name beside its own. */
const THREADS = ["worker", "watchdog"];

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
        const { files, packOf } = await program(folder);
        const index = await append(runtime, new Map([...await assets(), ...files]));
        await writeEntries(folder, { APPENDED_FILES: index, PACK_OF: packOf });
        await compile(folder, runtime, path, ...THREADS.map((name) => `--include=${name}.ts`), "mm.js");
      }).finally(esbuild.stop),

    compileEmpty: (path) =>
      inTemporaryFolder(async (folder) => {
        await Deno.writeTextFile(join(folder, "empty.js"), "");
        await compile(folder, deno, path, "empty.js");
      }),
  };
}

async function assets(): Promise<Files> {
  const folder = join(ROOT, "lib/model/assets");
  const names = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name).sort();
  return new Map(names.map((name) => [name, Deno.readFileSync(join(folder, name))]));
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

async function writeEntries(folder: string, globals: object): Promise<void> {
  await esbuild.build({
    ...OLD_ENGINE,
    entryPoints: [join(OFFLINE, "loader.ts")],
    outfile: join(folder, "loader.js"),
    bundle: true,
    format: "esm",
    external: ["node:*"],
    banner: { js: `Object.assign(globalThis, ${JSON.stringify(globals)});` },
  });
  const loaded = 'import { program } from "./loader.js";';
  await Deno.writeTextFile(join(folder, "mm.js"), `${loaded} Deno.exit(await (await program.main()).main());`);
  for (const name of THREADS) {
    await Deno.writeTextFile(join(folder, `${name}.ts`), `${loaded} await program.${name}();`);
  }
}
