import { MAX_HOOK_REPLY_BYTES, sizeText } from "../../base/limits.ts";
import { runProcess } from "../../os/process.ts";
import { SHELL } from "../../os/process_tree.ts";
import { concatBytes } from "../../base/streams.ts";
import { REPORT_VARIABLE } from "../../checks/report_line.ts";
import type { HookOfType } from "../../config/hook_config.ts";
import { DOUBT_FROM } from "../../guard/guard.ts";
import { decodeText } from "../../text/decode.ts";
import { withBareMm } from "./bare_mm.ts";
import { Diagnostics } from "./diagnostics.ts";
import type { HookEvent } from "./events.ts";
import type { HandlerOutput } from "./handler.ts";

interface Place {
  configDir?: string;
  env?: Record<string, string | undefined>;
}

export async function runCommandHook(
  hook: HookOfType<"command">,
  event: HookEvent,
  place: Place,
  signal: AbortSignal,
): Promise<HandlerOutput> {
  const { line, env } = withBareMm(hook.command);
  const stdout: Uint8Array[] = [];
  let size = 0;
  const stderr = new Diagnostics();
  const { code } = await runProcess(SHELL, ["-c", line], {
    cwd: event.cwd,
    env: {
      ...place.env,
      ...env,
      MM_CONFIG_DIR: place.configDir,
      MM_HOOK_ID: event.id,
      [REPORT_VARIABLE]: String(DOUBT_FROM),
    },
    input: `${JSON.stringify(event)}\n`,
    signal,
    onStdout(bytes): void {
      size += bytes.length;
      if (size > MAX_HOOK_REPLY_BYTES) throw new Error(`it printed more than ${sizeText(MAX_HOOK_REPLY_BYTES)}`);
      stdout.push(bytes);
    },
    onStderr: (bytes) => stderr.push(bytes),
  });
  stderr.end();
  const { notChecked, verdicts } = stderr;
  if (code === 0) return { text: decodeText(concatBytes(stdout)), notChecked, verdicts };
  if (notChecked !== undefined) return { text: "", notChecked, verdicts };
  const complaint = stderr.complaint();
  throw new Error(complaint ? `exit code ${code}: ${complaint}` : `exit code ${code}`);
}
