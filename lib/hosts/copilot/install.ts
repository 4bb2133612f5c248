import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { toolsNamed } from "../fields.ts";
import { jsonFormat } from "../install/json_format.ts";
import { type Target, TIMEOUT_SECONDS } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

export const target: Target = {
  title: "Copilot CLI",
  userFile: () => join(hostFolder("COPILOT_HOME", ".copilot"), "hooks", "mm.json"),
  projectFile: ".github/hooks/mm.json",
  projectFolder: '"${CLAUDE_PROJECT_DIR:-.}"',
  format: jsonFormat({
    entry: (bash) => ({ type: "command", bash, timeoutSec: TIMEOUT_SECONDS }),
    version: 1,
    ownFile: true,
  }),
  checkOn: [{ event: "postToolUse", tools: WATCHED }, { event: "postToolUseFailure", tools: WATCHED }],
  guardOn: [
    { event: "preToolUse" },
    { event: "userPromptSubmitted" },
    // That a held call ran is the only sign of its approval, and the checks do not see these.
    { event: "postToolUse", tools: toolsNamed("create edit apply_patch") },
  ],
  next: "Start Copilot CLI again. It runs a project's hooks only in a folder that you have trusted.",
};
