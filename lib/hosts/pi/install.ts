import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { toolsNamed } from "../fields.ts";
import { pluginFormat } from "../install/plugin_format.ts";
import type { Target } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

const ADAPTER = `
export default function (pi) {
  async function send(event, ctx, fields) {
    const reply = await mm(event, { session: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields });
    if (reply.notice && ctx.hasUI) ctx.ui.notify(reply.notice, "warning");
    else if (reply.notice) console.error(reply.notice);
    return reply;
  }

  pi.on("input", async ({ text, source }, ctx) => {
    if (source !== "extension") await send("input", ctx, { prompt: text });
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const { ask, deny } = await send("tool_call", ctx, { tool: toolName, input, canAsk: ctx.hasUI });
    const isApproved = ask && await ctx.ui.confirm("mm: allow this call?", ask);
    if (deny && !isApproved) return { block: true, reason: deny };
  });

  pi.on("tool_result", async ({ toolName, input, content, details, structuredContent, isError }, ctx) => {
    const result = { content, details: { fullOutputPath: details?.fullOutputPath } };
    const { context } = await send("tool_result", ctx, { tool: toolName, input, result, failed: isError });
    if (context) return { content: [...content, { type: "text", text: context }], structuredContent };
  });
}
`;

export const target: Target = {
  title: "pi",
  userFile: () => join(hostFolder("PI_CODING_AGENT_DIR", ".pi/agent"), "extensions", "mm.js"),
  projectFile: ".pi/extensions/mm.js",
  projectFolder: ".",
  format: pluginFormat("pi", ADAPTER),
  checkOn: [{ event: "tool_result", tools: WATCHED }],
  guardOn: [
    { event: "tool_call" },
    { event: "input" },
    // That a held call ran is the only sign of its approval, and the checks do not see these.
    { event: "tool_result", tools: toolsNamed("write edit") },
  ],
  next: "Start pi again, or type /reload. It loads a project's extensions only in a folder that you have trusted.",
};
