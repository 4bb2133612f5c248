import { MAX_HOOK_REPLY_BYTES, MAX_ROW_LENGTH, sizeText } from "../../base/limits.ts";
import { runProcess } from "../../os/process.ts";
import { SHELL } from "../../os/process_tree.ts";
import { concatBytes } from "../../base/streams.ts";
import { type CheckReport, REPORT_VARIABLE, reportIn } from "../../checks/report_line.ts";
import type { HookOfType } from "../../config/hook_config.ts";
import { DOUBT_FROM } from "../../guard/guard.ts";
import { decodeText } from "../../text/decode.ts";
import { withBareMm } from "./bare_mm.ts";
import type { HookEvent } from "./events.ts";
import type { HandlerOutput } from "./handler.ts";

interface Place {
  configDir?: string;
  env?: Record<string, string | undefined>;
}

const NOT_CHECKED = /^mm: not checked: (.*)/;
const LINE_KEPT = 4096;
const LINES_KEPT = 50;
const MOST_VERDICTS = 100;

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

/** What a hook says on standard error, in bounded memory. */
class Diagnostics {
  notChecked?: string;
  verdicts?: CheckReport[];
  readonly #decoder = new TextDecoder();
  #openLine = "";
  #lastLines: string[] = [];

  push(bytes: Uint8Array): void {
    const [first, ...others] = this.#decoder.decode(bytes, { stream: true }).split("\n");
    if (this.#openLine.length < MAX_ROW_LENGTH) this.#openLine += first;
    for (const line of others) {
      this.end();
      this.#openLine = line;
    }
  }

  /** Takes in the line that is still open. */
  end(): void {
    const line = this.#openLine;
    const report = reportIn(line);
    if (report) this.verdicts = [...this.verdicts ?? [], report].slice(0, MOST_VERDICTS);
    else if (line.trim() !== "") this.#lastLines = [...this.#lastLines, line.slice(0, LINE_KEPT)].slice(-LINES_KEPT);
    this.notChecked ??= NOT_CHECKED.exec(line.slice(0, LINE_KEPT))?.[1];
  }

  /** The last line, unless a stack trace or a version number follows the line that names the error. */
  complaint(): string | undefined {
    return this.#lastLines.findLast((line) => /^\w*error\b/i.test(line)) ?? this.#lastLines.at(-1);
  }
}
