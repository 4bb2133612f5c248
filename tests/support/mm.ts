// Runs the real program: $MM_TEST_BIN if that is set, else main.ts from source.
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { selfCommand } from "../../lib/os/self.ts";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const built = Deno.env.get("MM_TEST_BIN");

/** The program and its first arguments. */
export const MM: string[] = built ? [resolve(ROOT, built)] : selfCommand();

export type Files = Record<string, string | Uint8Array>;

export interface RunOptions {
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
  /** Relative to the scratch folder. */
  cwd?: string;
  /** The program is killed after this long. Generous, since machines get busy. */
  timeoutMs?: number;
}

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** A working folder and a home of its own, removed at the end of `await using`. */
export class Scratch {
  readonly #top = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "mm-test-" }));
  readonly dir = join(this.#top, "work");
  readonly home = join(this.#top, "home");
  /** The whole environment of the program: nothing else of the caller's reaches it. */
  readonly env: Record<string, string> = {
    PATH: Deno.env.get("PATH") ?? "",
    HOME: this.home,
    TMPDIR: join(this.#top, "tmp"),
    XDG_CONFIG_HOME: join(this.home, ".config"),
    XDG_STATE_HOME: join(this.home, ".local/state"),
    XDG_DATA_HOME: join(this.home, ".local/share"),
    XDG_CACHE_HOME: join(this.home, ".cache"),
    DENO_NO_UPDATE_CHECK: "1",
    ...denoEnvironment(),
  };

  constructor(files: Files = {}) {
    for (const folder of [this.dir, this.home, this.env.TMPDIR]) Deno.mkdirSync(folder);
    this.write(files);
  }

  path(...parts: string[]): string {
    return resolve(this.dir, ...parts);
  }

  /** Makes folders as needed. A text that begins with `#!` becomes executable. */
  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
      const mode = typeof content === "string" && content.startsWith("#!") ? 0o755 : 0o644;
      Deno.writeFileSync(this.path(name), bytesOf(content), { mode });
    }
  }

  read(name: string): string {
    return Deno.readTextFileSync(this.path(name));
  }

  /** Runs mm to its end. */
  run(args: string[], options: RunOptions = {}): Promise<Result> {
    return this.exec([...MM, ...args], options);
  }

  /** Runs a bash script, in which `mm` is the program under test. */
  shell(script: string, options: RunOptions = {}): Promise<Result> {
    const prelude = 'MM=("$@"); mm() { "${MM[@]}" "$@"; }; ';
    return this.exec(["bash", "-c", prelude + script, "bash", ...MM], options);
  }

  /** Starts mm with all three streams piped. The caller ends it. */
  spawn(args: string[], options: RunOptions = {}): Deno.ChildProcess {
    return this.#start([...MM, ...args], options);
  }

  /** Runs any program to its end, in this folder and environment. */
  async exec(command: string[], options: RunOptions = {}): Promise<Result> {
    const child = this.#start(command, options);
    const timer = setTimeout(() => child.kill("SIGKILL"), options.timeoutMs ?? 120_000);
    // A program may end without reading its input.
    const fed = ReadableStream.from(options.stdin ? [bytesOf(options.stdin)] : []).pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    clearTimeout(timer);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  #start([program, ...args]: string[], { cwd = ".", env }: RunOptions): Deno.ChildProcess {
    const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const options = { args, cwd: this.path(cwd), clearEnv: true, env: { ...this.env, ...env }, ...streams };
    return new Deno.Command(program, options).spawn();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Deno.remove(this.#top, { recursive: true });
  }
}

/** Runs mm once, in a scratch folder that holds `files`. */
export async function mm(args: string[], options: RunOptions & { files?: Files } = {}): Promise<Result> {
  await using scratch = new Scratch(options.files);
  return await scratch.run(args, options);
}

// deno-lint-ignore no-explicit-any
export function jsonLines(text: string): any[] {
  return text.split("\n").filter((line) => line !== "").map((line) => JSON.parse(line));
}

function bytesOf(content: string | Uint8Array): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

/** Under another home, Deno must still find the packages that it has cached, which it files by registry. */
function denoEnvironment(): Record<string, string> {
  const home = Deno.env.get("HOME") ?? "";
  const caches = Deno.env.get("XDG_CACHE_HOME") ?? join(home, Deno.build.os === "darwin" ? "Library/Caches" : ".cache");
  const registry = Deno.env.get("NPM_CONFIG_REGISTRY");
  return {
    DENO_DIR: Deno.env.get("DENO_DIR") ?? join(caches, "deno"),
    ...registry && { NPM_CONFIG_REGISTRY: registry },
  };
}
