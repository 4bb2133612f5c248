// Which conversations are open in a running mm. A claim is an empty file named ID_PID_HOST, which ends with its process.
import { rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { stateDir } from "../os/paths.ts";

/** False if another mm has it. Each claims first and looks second, so two can never both get it. */
export function claim(id: string): boolean {
  try {
    const host = Deno.hostname();
    const own = ownClaim(id);
    Deno.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    Deno.writeTextFileSync(join(folder(), own), "");
    addEventListener("unload", () => release(id));

    const others = [...Deno.readDirSync(folder())].map(({ name }) => name).filter((name) => name !== own);
    // A process on another machine that shares this home cannot be asked, and counts as running.
    const ended = others.filter((name) => name.endsWith(`_${host}`) && !isRunning(Number(name.split("_")[1])));
    ended.forEach(drop);
    const isTaken = others.some((name) => name.startsWith(`${id}_`) && !ended.includes(name));
    if (isTaken) drop(own);
    return !isTaken;
  } catch {
    // Where nothing can be written, no conversation is either.
    return true;
  }
}

export function release(id: string): void {
  try {
    drop(ownClaim(id));
  } catch {
    // It was never made.
  }
}

function folder(): string {
  return join(stateDir(), "open");
}

function ownClaim(id: string): string {
  return `${id}_${Deno.pid}_${Deno.hostname()}`;
}

function drop(name: string): void {
  rmSync(join(folder(), name), { force: true });
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return (error as { code?: string }).code !== "ESRCH";
  }
}
