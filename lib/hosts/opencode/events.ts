// OpenCode. A plugin has no way to ask there, so a held call is denied.
import type { Host } from "../host.ts";
import { pluginHost } from "../plugin_events.ts";
import * as tools from "./tools.ts";

export const opencode: Host = {
  ...pluginHost("opencode", "tool.execute.after"),
  tools,
  install: () => import("./install.ts"),
};
