// Where and how each host wants a hook written down.
import { join } from "node:path";
import type { JsonObject } from "../../base/json.ts";
import { homeDir, hostFolder } from "../../os/paths.ts";

export interface Target {
  name: string;
  title: string;
  userFile(): string;
  /** Relative to the project's folder. */
  projectFile: string;
  /** A shell word for the project's folder at the time a hook runs. */
  projectFolder: string;
  events: string[];
  /** One item of an event's list. */
  entry(command: string): JsonObject;
  /** The `version` that the host requires of a file. */
  version?: number;
  /** The file is mm's alone, so it goes when its hooks do. */
  ownFile?: boolean;
  /** What the user must still do. */
  next: string;
}

const TIMEOUT_SECONDS = 30;

/** Only tools that bring text in: a write or an edit echoes the model's own words, and a skill is meant to instruct. */
function matcher(tools: string): string {
  return `^(${tools.replaceAll(" ", "|")})$`;
}

export const TARGETS: readonly Target[] = [{
  name: "claude",
  title: "Claude Code",
  userFile: () => join(hostFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
  projectFile: ".claude/settings.json",
  projectFolder: '"${CLAUDE_PROJECT_DIR:-.}"',
  events: ["PostToolUse", "PostToolUseFailure"],
  entry: (command) => ({
    matcher: matcher(
      "Read Grep Glob Bash PowerShell WebFetch WebSearch Agent Task TaskOutput ReadMcpResource.* mcp__.*",
    ),
    hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }],
  }),
  next: "Start Claude Code again. It runs hooks only in folders that you have trusted.",
}, {
  name: "codex",
  title: "Codex CLI",
  userFile: () => join(hostFolder("CODEX_HOME", ".codex"), "hooks.json"),
  projectFile: ".codex/hooks.json",
  projectFolder: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"',
  events: ["PostToolUse"],
  entry: (command) => ({
    matcher: matcher("Bash .*wait_agent read_mcp_resource mcp__.*"),
    hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }],
  }),
  next: "Start Codex and approve the hook in /hooks. Until then, and after each change, Codex skips it without a word.",
}, {
  name: "gemini",
  title: "Gemini CLI",
  userFile: () => join(hostFolder("GEMINI_CLI_HOME", ""), ".gemini", "settings.json"),
  projectFile: ".gemini/settings.json",
  projectFolder: ".",
  events: ["AfterTool"],
  entry: (command) => ({
    matcher: matcher(
      "read_file read_many_files grep_search glob list_directory run_shell_command read_background_output " +
        "web_fetch google_web_search invoke_agent read_mcp_resource mcp_.*",
    ),
    hooks: [{ name: "mm", type: "command", command, timeout: TIMEOUT_SECONDS * 1000 }],
  }),
  next: "Start Gemini CLI again. It runs a project's hooks only in a folder that you have trusted.",
}, {
  name: "copilot",
  title: "Copilot CLI",
  userFile: () => join(hostFolder("COPILOT_HOME", ".copilot"), "hooks", "mm.json"),
  projectFile: ".github/hooks/mm.json",
  projectFolder: '"${CLAUDE_PROJECT_DIR:-.}"',
  events: ["postToolUse", "postToolUseFailure"],
  entry: (command) => ({
    type: "command",
    // An MCP tool is called <server>-<tool>.
    matcher: matcher("view grep rg glob bash read_bash web_fetch web_search task read_agent .+-.+"),
    bash: command,
    timeoutSec: TIMEOUT_SECONDS,
  }),
  version: 1,
  ownFile: true,
  next: "Start Copilot CLI again. It runs a project's hooks only in a folder that you have trusted.",
}, {
  name: "cursor",
  title: "Cursor",
  userFile: () => join(homeDir(), ".cursor", "hooks.json"),
  projectFile: ".cursor/hooks.json",
  projectFolder: ".",
  events: ["postToolUse", "postToolUseFailure"],
  entry: (command) => ({
    matcher: matcher("Read Grep Shell WebFetch WebSearch Task MCP:.*"),
    command,
    timeout: TIMEOUT_SECONDS,
  }),
  version: 1,
  next: "Start Cursor again. This hook was written from Cursor's documentation and never run there, " +
    "so see with `mm hooks status` whether it fires.",
}];
