// pi. Its extension says with each call whether a person is there to ask.
import type { Host } from "../host.ts";
import { pluginHost } from "../plugin_events.ts";
import * as tools from "./tools.ts";

export const pi: Host = { ...pluginHost("pi", "tool_result"), tools, install: () => import("./install.ts") };
