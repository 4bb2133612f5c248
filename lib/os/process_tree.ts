// A child process together with all that it starts. It leads a process group, so one signal reaches every member.

export interface SpawnOptions {
  cwd?: string;
  /** Added to this process's environment. Undefined unsets a variable. */
  env?: Record<string, string | undefined>;
  /** Makes `env` the whole environment. */
  clearEnv?: boolean;
}

const WINDOWS = Deno.build.os === "windows";
/** On Windows, that of Git for Windows. */
export const SHELL = WINDOWS ? "sh" : "/bin/sh";
// Inherited by every descendant, so it gives away those that left the group.
const TAGS = "MM_PROCESS_TAGS";
const GRACE_MS = 500;
const POLL_MS = 25;

export class ProcessTree {
  /** All three of its streams are pipes. */
  readonly child: Deno.ChildProcess;
  readonly #tag = crypto.randomUUID().slice(0, 13);
  #exited = false;
  #groupGone = false;
  #killed?: Promise<void>;

  constructor(command: string, args: string[], { cwd, env, clearEnv }: SpawnOptions) {
    const tags = `${Deno.env.get(TAGS) ?? ""}:${this.#tag}`;
    const variables = Object.entries({ ...clearEnv ? {} : Deno.env.toObject(), ...env, [TAGS]: tags });
    // First, so that a kill of this process just after the start still ends the child.
    if (!WINDOWS) watchdog ??= startWatchdog();
    this.child = spawnLeader(command, args, {
      cwd,
      clearEnv: true,
      env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)) as Record<string, string>,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
    this.child.status.then(() => this.#exited = true);
    watch(this.child.pid, true);
  }

  /** Whether any member of the group is left. Once none is, its number is never used again: it may be another's. */
  isAlive(): boolean {
    if (!this.#groupGone && this.#exited && (WINDOWS || !send(-this.child.pid, "SIGCONT"))) {
      this.#groupGone = true;
      watch(this.child.pid, false);
    }
    return !this.#groupGone;
  }

  /** Asks, then insists. `strays` also hunts for descendants that left the group, which costs a look at all processes. */
  kill({ strays = true }: { strays?: boolean } = {}): Promise<void> {
    return this.#killed ??= this.#kill(strays).finally(() => watch(this.child.pid, false));
  }

  async #kill(strays: boolean): Promise<void> {
    const { pid, status } = this.child;
    if (WINDOWS) {
      if (!this.#exited) await new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", String(pid)] }).output();
      return;
    }
    if (!this.#exited) {
      // Just after the start, the group may not exist yet.
      if (!send(-pid, "SIGTERM")) send(pid, "SIGTERM");
      // A shell dies at once, while what it ran may have a lock file to remove.
      for (let waited = 0; waited < GRACE_MS && this.isAlive(); waited += POLL_MS) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    if (this.isAlive()) send(-pid, "SIGKILL");
    if (!this.#exited) send(pid, "SIGKILL");
    for (const stray of strays ? tagged(this.#tag) : []) send(stray, "SIGKILL");
    await status;
  }
}

function send(pid: number, signal: Deno.Signal): boolean {
  try {
    Deno.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}

function spawnLeader(command: string, args: string[], options: Deno.CommandOptions): Deno.ChildProcess {
  // Deno 1 ignores `detached`.
  if (Deno.version.deno.startsWith("1.") && Deno.build.os === "linux") {
    for (const setsid of ["/usr/bin/setsid", "/bin/setsid"]) {
      try {
        return new Deno.Command(setsid, { ...options, args: [command, ...args] }).spawn();
      } catch { /* The tag still finds its descendants. */ }
    }
  }
  return new Deno.Command(command, { ...options, args, detached: !WINDOWS }).spawn();
}

/** The processes whose environment has the tag. Only Linux tells. */
function tagged(tag: string): number[] {
  if (Deno.build.os !== "linux") return [];
  const carriesTag = (pid: string): boolean => {
    try {
      return new TextDecoder().decode(Deno.readFileSync(`/proc/${pid}/environ`)).includes(tag);
    } catch {
      return false;
    }
  };
  try {
    return [...Deno.readDirSync("/proc")].map(({ name }) => name).filter((name) => /^\d+$/.test(name))
      .filter(carriesTag).map(Number);
  } catch {
    return [];
  }
}

// A process that is killed cannot clean up. So a small shell is told which groups are live, and ends them when its
// input closes, which happens however this process dies.
const WATCHDOG = `exec 3<&0
(trap '' INT TERM HUP
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done) <&3 &`;

const liveGroups = new Set<number>();
let watchdog: WritableStreamDefaultWriter<Uint8Array> | undefined;

function startWatchdog(): WritableStreamDefaultWriter<Uint8Array> {
  const options = { cwd: "/", clearEnv: true, stdin: "piped", stdout: "null", stderr: "null" } as const;
  return spawnLeader(SHELL, ["-c", WATCHDOG], options).stdin.getWriter();
}

function watch(group: number, live: boolean): void {
  if (WINDOWS || liveGroups.has(group) === live) return;
  if (live) liveGroups.add(group);
  else liveGroups.delete(group);
  watchdog?.write(new TextEncoder().encode(`${[...liveGroups].join(" ")}\n`)).catch(() => {});
}
