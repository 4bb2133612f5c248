import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { jsonFormat } from "../install/json_format.ts";
import { type Target, TIMEOUT_SECONDS } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

export const target: Target = {
  title: "Gemini CLI",
  userFile: () => join(hostFolder("GEMINI_CLI_HOME", ""), ".gemini", "settings.json"),
  projectFile: ".gemini/settings.json",
  projectFolder: ".",
  format: jsonFormat({
    entry: (command) => ({ hooks: [{ name: "mm", type: "command", command, timeout: TIMEOUT_SECONDS * 1000 }] }),
  }),
  checkOn: [{ event: "AfterTool", tools: WATCHED }],
  guardOn: [{ event: "BeforeTool" }, { event: "BeforeAgent" }],
  next: "Start Gemini CLI again. It runs a project's hooks only in a folder that you have trusted.",
};
