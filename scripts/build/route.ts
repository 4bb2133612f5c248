// Picks one of the two ways to a real `deno compile`. docs/install.md says why there are two.
import { join } from "node:path";
import { UserError } from "../../lib/base/errors.ts";
import { offlineRoute, OLD_VERSION } from "./offline.ts";
import { standardRoute } from "./standard.ts";
import { inTemporaryFolder, output, ROOT } from "./tools.ts";

export interface Route {
  name: "standard" | "offline";
  /** Only the standard route can compile for another `target`. */
  compile(path: string, target?: string): Promise<void>;
  /** A program that does nothing, for the benchmark to compare with. */
  compileEmpty(path: string): Promise<void>;
}

const OLD_DENO_VARIABLE = "MM_OFFLINE_DENO";

export async function chooseRoute(): Promise<Route> {
  if (Deno.env.get("DENORT_BIN")) return standardRoute;
  const named = Deno.env.get(OLD_DENO_VARIABLE);
  if (!named && await hasRuntime()) return standardRoute;
  const reason = named ? `${OLD_DENO_VARIABLE} is set` : "Deno's runtime (denort) cannot be downloaded";
  console.error(`${reason}, so this build takes the offline route, on Deno ${OLD_VERSION}.`);
  const deno = named ?? await installOldDeno();
  const version = await output([deno, "--version"]).catch(() => "");
  if (!version.startsWith(`deno ${OLD_VERSION} `)) throw new UserError(`${deno} is not Deno ${OLD_VERSION}`);
  return offlineRoute(await Deno.realPath(deno));
}

export function hasRuntime(): Promise<boolean> {
  return inTemporaryFolder((folder) => standardRoute.compileEmpty(join(folder, "empty"))).then(() => true, () => false);
}

export async function installOldDeno(): Promise<string> {
  const prefix = join(ROOT, "build", `deno-${OLD_VERSION}`);
  const deno = join(prefix, "bin", "deno");
  if (await Deno.stat(deno).catch(() => undefined)) return deno;
  try {
    await output(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", `deno=${OLD_VERSION}`]);
    return deno;
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new UserError(
      "There is no runtime to compile with. Do one of these, and build again:\n" +
        "  - let Deno reach dl.deno.land, or set DENORT_BIN to a denort of this Deno's version\n" +
        `  - set ${OLD_DENO_VARIABLE} to the path of Deno ${OLD_VERSION}\n` +
        `  - install micromamba, which gets Deno ${OLD_VERSION} from conda-forge`,
    );
  }
}
