import { MAX_HOOK_REPLY_BYTES, sizeText } from "../../base/limits.ts";
import { runProcess } from "../../os/process.ts";
import { SHELL } from "../../os/process_tree.ts";
import { concatBytes } from "../../base/streams.ts";
import type { HookOfType } from "../../config/hook_config.ts";
import { decodeText } from "../../text/decode.ts";
import { withBareMm } from "./bare_mm.ts";
import type { HookEvent } from "./events.ts";
import type { HandlerOutput } from "./handler.ts";

interface Place {
  configDir?: string;
  env?: Record<string, string | undefined>;
}

const NOT_CHECKED = /^mm: not checked: (.*)\n/m;
const STDERR_KEPT = 4096;

export async function runCommandHook(
  hook: HookOfType<"command">,
  event: HookEvent,
  place: Place,
  signal: AbortSignal,
): Promise<HandlerOutput> {
  const { line, env } = withBareMm(hook.command);
  const stdout: Uint8Array[] = [];
  let size = 0;
  const decoder = new TextDecoder();
  let stderr = "";
  let notChecked: string | undefined;
  const noteStderr = (text: string): void => {
    notChecked ??= NOT_CHECKED.exec(stderr + text)?.[1];
    stderr = (stderr + text).slice(-STDERR_KEPT);
  };

  const { code } = await runProcess(SHELL, ["-c", line], {
    cwd: event.cwd,
    env: { ...place.env, ...env, MM_CONFIG_DIR: place.configDir, MM_HOOK_ID: event.id },
    input: `${JSON.stringify(event)}\n`,
    signal,
    onStdout(bytes): void {
      size += bytes.length;
      if (size > MAX_HOOK_REPLY_BYTES) throw new Error(`it printed more than ${sizeText(MAX_HOOK_REPLY_BYTES)}`);
      stdout.push(bytes);
    },
    onStderr: (bytes) => noteStderr(decoder.decode(bytes, { stream: true })),
  });
  noteStderr("\n");
  if (code === 0) return { text: decodeText(concatBytes(stdout)), notChecked };
  if (notChecked !== undefined) return { text: "", notChecked };
  const complaint = complaintIn(stderr);
  throw new Error(complaint ? `exit code ${code}: ${complaint}` : `exit code ${code}`);
}

/** The last line, unless a stack trace or a version number follows the line that names the error. */
function complaintIn(stderr: string): string | undefined {
  const lines = stderr.split("\n").filter((line) => line.trim() !== "");
  return lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1);
}
