import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { jsonFormat } from "../install/json_format.ts";
import { type Target, TIMEOUT_SECONDS } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

export const target: Target = {
  title: "Codex CLI",
  userFile: () => join(hostFolder("CODEX_HOME", ".codex"), "hooks.json"),
  projectFile: ".codex/hooks.json",
  projectFolder: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"',
  format: jsonFormat({ entry: (command) => ({ hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] }) }),
  checkOn: [{ event: "PostToolUse", tools: WATCHED }],
  guardOn: [{ event: "PreToolUse" }, { event: "UserPromptSubmit" }],
  next:
    "Start Codex and approve each hook in /hooks. Until then, and after each change, Codex skips it without a word.",
};
