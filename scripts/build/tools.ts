// What the build, the release and the benchmark all need.
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../../lib/base/errors.ts";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const SUFFIX = Deno.build.os === "windows" ? ".exe" : "";
export const EXECUTABLE = `mm${SUFFIX}`;

const V8_FLAGS = [
  // A check runs its kernel and its patterns for moments only, so a quick first tier would be time lost.
  "--no-liftoff",
  "--no-regexp-tier-up",
  // In megabytes. By default each busy thread keeps several times as much for short-lived values.
  "--max-semi-space-size=4",
  // After one huge file, a heap would else grow to four times its live size before it is swept.
  "--heap-growing-percent=30",
];
export const COMPILE_FLAGS = ["--allow-all", "--no-check", `--v8-flags=${V8_FLAGS.join()}`];

/** Runs a program to its end and gives its standard output. If it fails, the error holds what it said. */
export async function output(command: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const [program, ...args] = command;
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd: ROOT, ...options }).output();
  if (!success) throw new UserError(`${command.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

export async function inTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "mm-build-" }));
  try {
    return await work(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** A task runs in the repository's root, but a path that its user gives starts where they are. */
export function fromCaller(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? "", path);
}

/** A rename replaces a program whole, even while hooks are running it. */
export async function replaceFile(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  await Deno.mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${Deno.pid}${SUFFIX}`;
  try {
    await write(partial);
    await Deno.rename(partial, path);
  } finally {
    await Deno.remove(partial).catch(() => {});
  }
}

/** Runs a script's work, and shows a fault that its user can mend without a stack trace. */
export async function runScript(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    Deno.exit(1);
  }
}
