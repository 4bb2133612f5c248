import { runProcess } from "../../os/process.ts";
import { SHELL } from "../../os/process_tree.ts";
import { z } from "../../config/schema.ts";
import { CommandOutput } from "./command_output.ts";
import { count, defineTool, type Tool, type ToolResult } from "./tool.ts";

const DEFAULT_SECONDS = 120;
export const LONGEST_SECONDS = 3600;

// One pipe for both streams keeps their order. The command is an argument, so its messages quote it as it was written.
// Given an empty pipe for input, ripgrep would search that and not the folder.
const LAUNCH = 'exec 2>&1 </dev/null; command -v bash >/dev/null && exec bash -c "$1"; exec "$0" -c "$1"';

export const bashTool: Tool = defineTool({
  name: "bash",
  description: "Run a shell command in the working directory. Each call gets a new shell, with no input.",
  input: { command: z.string(), timeout: count(`Seconds to wait; ${DEFAULT_SECONDS} by default`) },
  async run({ command, timeout = DEFAULT_SECONDS }, context): Promise<ToolResult> {
    await context.approve({ kind: "command", value: command }, `run: ${command}`);
    const seconds = Math.min(timeout, LONGEST_SECONDS);
    const output = new CommandOutput(context.sessionEnd, context.showOutput);
    const { code, timedOut } = await runProcess(SHELL, ["-c", LAUNCH, SHELL, command], {
      cwd: context.cwd,
      env: context.env,
      signal: context.signal,
      timeoutMs: seconds * 1000,
      keepUntil: context.sessionEnd,
      onStdout: (bytes) => output.push(bytes),
    });
    const text = output.end();
    const withNote = (note: string): string => `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${note}]`;
    if (timedOut) return { output: withNote(`timed out after ${seconds}s and was killed`), isError: true };
    return { output: code === 0 ? text : withNote(`exit code: ${code}`), isError: code !== 0, exitCode: code };
  },
});
