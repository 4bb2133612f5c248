import { type HooksConfig, hooksSchema } from "../config/hook_config.ts";

/** The three checks, for a file with no `hooks:` key. They take the same path as a user's own hooks. */
export const DEFAULT_HOOKS: HooksConfig = hooksSchema.parse({
  postToolCall: [
    // Every tool brings text in, MCP tools included, except those that write. A skill is meant to hold instructions.
    { matcher: "^(?!(write_file|edit_file|read_skill)$)", command: "mm check injection" },
    { matcher: "^bash$", command: "mm check outcome" },
  ],
  postAsk: [{ command: "mm check on-topic" }],
});
