// The keys of an agent file that say what tools may do.
import { z } from "./schema.ts";

export const BUILTIN_TOOLS = [
  "read_file",
  "write_file",
  "edit_file",
  "list_files",
  "search_files",
  "bash",
  "fetch_content",
  "read_skill",
  "ask_agent",
] as const;

/** `tool` or `tool(pattern)`; both parts may hold `*`. */
export interface AllowRule {
  tool: string;
  pattern?: string;
}

/** The `allow` key: a list such as `[bash(git status *), edit_file(src/**), github_*]`. */
export const allowSchema: z.ZodType<AllowRule[]> = z.array(
  z.string().transform((rule, context) => {
    const [, tool, pattern] = /^([\w*.-]+)(?:\((.+)\))?$/s.exec(rule.trim()) ?? [];
    if (tool) return { tool, pattern };
    context.addIssue({ code: "custom", message: "must be TOOL or TOOL(PATTERN), such as bash(git status *)" });
    return z.NEVER;
  }),
);
