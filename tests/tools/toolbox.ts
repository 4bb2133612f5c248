import { mcpServersSchema } from "../../lib/config/mcp_config.ts";
import { allowSchema } from "../../lib/config/tool_config.ts";
import { type RegistryOptions, ToolRegistry } from "../../lib/agent/tools/registry.ts";
import type { ApprovalRequest } from "../../lib/agent/tools/tool.ts";
import { type Files, Scratch } from "../support/mm.ts";

export const NEVER = new AbortController().signal;

interface Setup extends Pick<RegistryOptions, "tools" | "skills" | "agents" | "env"> {
  files?: Files;
  allow?: string[];
  /** What the user says when asked; without it there is no terminal. */
  answer?: boolean | (() => boolean);
  mcpServers?: object;
}

/** A real registry in a scratch folder. */
export async function toolbox({ files, allow = [], answer, mcpServers = {}, ...rest }: Setup = {}) {
  const scratch = new Scratch(files);
  const asked: ApprovalRequest[] = [];
  const ask = (request: ApprovalRequest) => {
    asked.push(request);
    return Promise.resolve(typeof answer === "function" ? answer() : answer!);
  };
  const registry = await ToolRegistry.open({
    cwd: scratch.dir,
    mcpServers: mcpServersSchema.parse(mcpServers),
    permissions: { allow: [allowSchema.parse(allow)], ask: answer === undefined ? undefined : ask },
    ...rest,
  }, NEVER).catch(async (error) => {
    await scratch[Symbol.asyncDispose]();
    throw error;
  });
  const call = (name: string, input = {}, signal = NEVER) => registry.call(name, input, signal);
  return {
    scratch,
    registry,
    asked,
    call,
    output: async (name: string, input = {}) => (await call(name, input)).output,
    async [Symbol.asyncDispose]() {
      await registry.close();
      await scratch[Symbol.asyncDispose]();
    },
  };
}
