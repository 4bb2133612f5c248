import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { pluginFormat } from "../install/plugin_format.ts";
import type { Target } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

// OpenCode takes each export for a plugin, so there is only one.
const ADAPTER = `
export const MmPlugin = async ({ client, directory }) => {
  // A sub-agent has a session of its own, and shares its parent's guard.
  const parents = new Map();
  const rootOf = (id) => parents.has(id) ? rootOf(parents.get(id)) : id;

  async function send(event, sessionID, fields) {
    const reply = await mm(event, { session: rootOf(sessionID), cwd: directory, ...fields });
    const body = { message: reply.notice, variant: "warning", duration: 15000 };
    if (reply.notice) client?.tui?.showToast({ body })?.catch(() => {});
    return reply;
  }

  return {
    async event({ event }) {
      const info = event.type.startsWith("session.") ? event.properties?.info : undefined;
      if (info?.parentID) parents.set(info.id, info.parentID);
    },

    async "chat.message"({ sessionID }, { parts }) {
      if (parents.has(sessionID)) return;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text);
      await send("chat.message", sessionID, { prompt: typed.join("\\n") });
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const { deny } = await send("tool.execute.before", sessionID, { tool, input: args });
      if (deny) throw new Error(deny);
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!result) return;
      const { context } = await send("tool.execute.after", sessionID, { tool, input: args, result });
      if (!context) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else result.output += "\\n\\n" + context;
    },
  };
};
`;

export const target: Target = {
  title: "OpenCode",
  userFile: () => join(hostFolder("XDG_CONFIG_HOME", ".config"), "opencode", "plugins", "mm.js"),
  projectFile: ".opencode/plugins/mm.js",
  projectFolder: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"',
  format: pluginFormat("opencode", ADAPTER),
  checkOn: [{ event: "tool.execute.after", tools: WATCHED }],
  guardOn: [{ event: "tool.execute.before" }, { event: "chat.message" }],
  next: "Start OpenCode again.",
};
