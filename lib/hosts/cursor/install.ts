import { join } from "node:path";
import { homeDir } from "../../os/paths.ts";
import { jsonFormat } from "../install/json_format.ts";
import { type Target, TIMEOUT_SECONDS } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

export const target: Target = {
  title: "Cursor",
  userFile: () => join(homeDir(), ".cursor", "hooks.json"),
  projectFile: ".cursor/hooks.json",
  projectFolder: ".",
  format: jsonFormat({ entry: (command) => ({ command, timeout: TIMEOUT_SECONDS }), version: 1 }),
  checkOn: [{ event: "postToolUse", tools: WATCHED }, { event: "postToolUseFailure", tools: WATCHED }],
  guardOn: [
    { event: "beforeShellExecution" },
    { event: "beforeMCPExecution" },
    // This event fires for those two as well, and a denial here would keep Cursor from asking.
    { event: "preToolUse", tools: /^(?!Shell$|MCP:)/ },
    { event: "beforeSubmitPrompt" },
    { event: "subagentStart" },
  ],
  readByCursor: true,
  next: "Start Cursor again. These hooks were written from Cursor's documentation and never run there, " +
    "so see with `mm hooks status` whether they fire.",
};
