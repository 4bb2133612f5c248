// For tests that must show that nothing was left running.
import assert from "node:assert/strict";

export async function until(condition: () => boolean | Promise<boolean>, what: string): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!await condition()) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** The process ids that a test's commands wrote to a file, once there are `count` of them. */
export async function pidsIn(file: string, count = 1): Promise<number[]> {
  let pids: number[] = [];
  await until(async () => {
    pids = (await Deno.readTextFile(file).catch(() => "")).split(/\s+/).filter(Boolean).map(Number);
    return pids.length >= count;
  }, `${file} names ${count} processes`);
  return pids;
}

/** A zombie has ended; in a container, nothing may ever collect it. */
export function isRunning(pid: number): boolean {
  try {
    if (Deno.build.os === "linux") return !/\) Z /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
    Deno.kill(pid, "SIGCONT");
    return true;
  } catch {
    return false;
  }
}

export async function assertEnded(file: string, count = 1): Promise<void> {
  const pids = await pidsIn(file, count);
  await until(() => !pids.some(isRunning), `the processes in ${file} have ended`);
}
