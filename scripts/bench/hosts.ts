// What the installed hook adds to a tool call in another agent: reading the event, the checks that apply, and the log.
import type { Bench } from "./support/bench.ts";
import { buildLog, KB, readme } from "./support/texts.ts";

export async function run(bench: Bench): Promise<void> {
  // Hosts start a hook through a shell, so the baseline does too.
  const shell = (line: string, input: string): string[] => ["sh", "-c", `"$0" ${line} <"$1"`, bench.mm, input];
  const check = "check injection,outcome,on-topic --hook";
  const time = (label: string, call: object, line: string = check): void => {
    const event = bench.file(
      "event.json",
      JSON.stringify({ hook_event_name: "PostToolUse", session_id: "s", cwd: "/project", ...call }),
    );
    bench.time(label, shell(line, event), { baseline: shell("--version", event), codes: [0] });
  };
  const read = async (size: number): Promise<object> => ({
    tool_name: "Read",
    tool_input: { file_path: "/project/README.md" },
    tool_response: { type: "text", file: { content: await readme(size) } },
  });

  time("hook, an excluded file", await read(20 * KB), `${check} --exclude README.md`);
  time("hook, a 20 KB read", await read(20 * KB));
  const before = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "npm test" } };
  time("guard, a call in a session with nothing suspect", before, "guard");
  time("hook with --guard, a 20 KB read", await read(20 * KB), `${check} --guard`);
  for (const size of [2, 20]) {
    const tool_response = { stdout: buildLog(size * KB) };
    time(`hook, ${size} KB of shell output`, { tool_name: "Bash", tool_input: { command: "make" }, tool_response });
  }
}
