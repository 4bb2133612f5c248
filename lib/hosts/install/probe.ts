// Tries whether an installed hook's program still starts.
import { runProcess } from "../../os/process.ts";
import { programOf, SHARED_PROGRAM } from "./hook_line.ts";

const TIMEOUT_MS = 20_000;

export type Probe = { state: "runs"; version: string } | { state: "broken" | "not tried" };

/** A project's file may be a stranger's, so no program is run from it but the one that mm itself writes there. */
export async function probe(line: string, shared: boolean, signal: AbortSignal): Promise<Probe> {
  const program = programOf(line);
  if (shared && program !== SHARED_PROGRAM) return { state: "not tried" };
  let output = "";
  const { code } = await runProcess("/bin/sh", ["-c", `${program} --version`], {
    signal,
    timeoutMs: TIMEOUT_MS,
    onStdout: (bytes) => output ||= new TextDecoder().decode(bytes),
  });
  const version = output.match(/^mm \d\S*/)?.[0];
  return code === 0 && version ? { state: "runs", version } : { state: "broken" };
}
