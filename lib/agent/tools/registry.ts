// The tools of one agent. Every call goes through here, so every call is validated, approved and cut to size.
import { messageOf, UserError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { McpServersConfig } from "../../config/mcp_config.ts";
import { type AllowRule, BUILTIN_TOOLS } from "../../config/tool_config.ts";
import { plainLine } from "../../text/plain.ts";
import { allows, isNamed } from "./allow_rules.ts";
import { askAgentTool, type AskedAgents } from "./ask_agent.ts";
import { bashTool } from "./bash.ts";
import { capOutput } from "./cap_output.ts";
import { editFileTool } from "./edit_file.ts";
import { fetchContentTool } from "./fetch_content.ts";
import { KnownUrls } from "./known_urls.ts";
import { listFilesTool } from "./list_files.ts";
import type { McpServer } from "./mcp.ts";
import { readFileTool } from "./read_file.ts";
import { readSkillTool, type Skill } from "./read_skill.ts";
import { searchFilesTool } from "./search_files.ts";
import type { ApprovalRequest, ApprovalTarget, Tool, ToolContext, ToolResult } from "./tool.ts";
import { writeFileTool } from "./write_file.ts";

export interface Permissions {
  /** The `allow` lists of this agent and of each agent that asked it: a rule counts only if every list has one. */
  allow: AllowRule[][];
  /** The `tools` lists of the agents that asked this one: a tool is offered only if each of them lets it through. */
  askersTools?: string[][];
  /** Asks the user; with `-yes`, `() => Promise.resolve(true)`. Absent without a terminal: then the answer is no. */
  ask?: (request: ApprovalRequest, signal: AbortSignal) => Promise<boolean>;
  /** For what `-yes` does not answer. Absent without a terminal. */
  askPerson?: Permissions["ask"];
}

export interface RegistryOptions {
  cwd: string;
  /** The agent file's folder, where MCP servers start; `cwd` with no file. */
  configDir?: string;
  /** The file's `tools`: names, with `*` for any text. Absent means all. */
  tools?: string[];
  mcpServers?: McpServersConfig;
  permissions: Permissions;
  /** Added to the environment of commands and MCP servers, such as the depth counter. Undefined unsets a variable. */
  env?: Record<string, string | undefined>;
  /** See `Safeguards`. */
  knownUrls?: KnownUrls;
  controlFiles?: ReadonlySet<string>;
  /** Without any, there is no `read_skill`. */
  skills?: Skill[];
  /** Without any, there is no `ask_agent`. */
  agents?: AskedAgents;
  /** Tells the user of a fault that costs single tools. */
  warn?(message: string): void;
  /** Gets a command's output as it comes, with its call's id. */
  onOutput?(id: string, text: string): void;
}

export interface McpServerStatus {
  name: string;
  tools: number;
  /** Those of them that the model is offered. */
  offered: Tool[];
  instructions: string;
  /** Why it has no tools. */
  error?: string;
}

const GENERAL_TOOLS = [
  readFileTool,
  writeFileTool,
  editFileTool,
  listFilesTool,
  searchFilesTool,
  bashTool,
  fetchContentTool,
];

const UNASKED: Permissions = { allow: [[{ tool: "*" }]] };

export class ToolRegistry {
  /** What the model is offered. */
  tools: readonly Tool[];
  readonly #options: RegistryOptions;
  readonly #mcp: McpServer[];
  readonly #sessionEnd = new AbortController();

  /** Starts the MCP servers. A dead one costs its own tools only; a name clash is a UserError. Call `close` after. */
  static async open(options: RegistryOptions, signal: AbortSignal): Promise<ToolRegistry> {
    const configs = Object.entries(options.mcpServers ?? {});
    if (configs.length === 0) return new ToolRegistry(options, []);
    const { McpServer } = await import("./mcp.ts");
    const place = { cwd: options.configDir ?? options.cwd, env: options.env ?? {}, warn: options.warn };
    const servers = await Promise.all(configs.map(([name, config]) => McpServer.connect(name, config, place, signal)));
    try {
      signal.throwIfAborted();
      return new ToolRegistry(options, servers);
    } catch (error) {
      await Promise.all(servers.map((server) => server.close()));
      throw error;
    }
  }

  private constructor(options: RegistryOptions, mcp: McpServer[]) {
    this.#options = options;
    this.#mcp = mcp;
    this.tools = offeredTools(options, mcp);
  }

  /** Show the user those with an `error`. */
  get servers(): McpServerStatus[] {
    return this.#mcp.map(({ name, tools, instructions, error }) => {
      const offered = tools.filter((tool) => this.tools.includes(tool));
      return { name, tools: tools.length, offered, instructions, error };
    });
  }

  /** Takes in the new tools of each MCP server that has announced a change. */
  async refresh(signal: AbortSignal): Promise<void> {
    for (const server of this.#mcp) {
      const old = server.tools;
      try {
        if (await server.refresh(signal)) this.tools = offeredTools(this.#options, this.#mcp);
      } catch (error) {
        signal.throwIfAborted();
        server.tools = old;
        this.#options.warn?.(`MCP server ${server.name} keeps its old list of tools: ${messageOf(error)}`);
      }
    }
  }

  get(name: string): Tool | undefined {
    return this.tools.find((tool) => tool.name === name);
  }

  /** Every name under which a matcher or a rule knows an offered tool. */
  names(): string[] {
    return this.tools.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  }

  /**
   * A call of the model's. Rejects only when `signal` fires: any other failure is a result.
   * `approved` says that the user has just seen the call and agreed. That settles a command or an MCP call.
   * Other tools still ask, since they show more: a diff, or where a path really leads.
   */
  call(
    name: string,
    input: JsonObject,
    signal: AbortSignal,
    { id, approved }: { id?: string; approved?: boolean } = {},
  ): Promise<ToolResult> {
    const tool = this.get(name);
    const { permissions } = this.#options;
    const isSettled = approved && (name === bashTool.name || tool?.aliases !== undefined);
    if (tool) return this.#run(tool, input, isSettled ? UNASKED : permissions, signal, { id });
    const names = this.tools.map((tool) => tool.name).join(", ");
    return Promise.resolve(failure(`there is no tool "${plainLine(name, 80)}"; the tools are: ${names || "none"}`));
  }

  /** The person's own call of a built-in tool, offered or not. Their command needs no approval; a read needs the usual. */
  callForPerson(id: string, name: string, input: JsonObject, signal: AbortSignal): Promise<ToolResult> {
    const tool = GENERAL_TOOLS.find((tool) => tool.name === name)!;
    return this.#run(tool, input, tool === bashTool ? UNASKED : this.#options.permissions, signal, { id });
  }

  /** A call of an `mcp_tool` hook, under either name of the tool. It needs no approval, and may use a tool not offered. */
  callFromHook(name: string, input: JsonObject, signal: AbortSignal): Promise<ToolResult> {
    const tool = this.#mcp.flatMap((server) => server.tools).find((tool) =>
      tool.name === name || tool.aliases?.includes(name)
    );
    if (tool) return this.#run(tool, input, UNASKED, signal, { forHook: true });
    const server = this.#mcp.find((server) => name.startsWith(`mcp__${server.name}__`));
    const cause = server ? server.error ?? `${server.name} has no such tool` : "mcpServers has no such server";
    return Promise.resolve({ output: `${name} is not registered: ${cause}`, isError: true });
  }

  /** Ends the MCP servers and whatever commands left running in the background. */
  async close(): Promise<void> {
    this.#sessionEnd.abort();
    await Promise.all(this.#mcp.map((server) => server.close()));
  }

  async #run(
    tool: Tool,
    input: JsonObject,
    permissions: Permissions,
    signal: AbortSignal,
    { id, forHook = false }: { id?: string; forHook?: boolean },
  ): Promise<ToolResult> {
    const { cwd, env = {}, knownUrls = new KnownUrls(), controlFiles = new Set() } = this.#options;
    const isAllowed = (target: ApprovalTarget): boolean =>
      permissions.allow.length > 0 && permissions.allow.every((rules) => allows(rules, tool, target, cwd));
    const approve: ToolContext["approve"] = async (target, action, shown) => {
      if (isAllowed(target)) return;
      if (!permissions.ask) throw new Refusal(nobodyToAsk(target));
      const request: ApprovalRequest = { id, tool: tool.name, action, ...shown };
      if (target.kind === "sensitive path") request.askEachTime = true;
      if (!await permissions.ask(request, signal)) throw new Refusal(DECLINED);
      signal.throwIfAborted();
    };
    let result: ToolResult;
    try {
      signal.throwIfAborted();
      result = await tool.run(input, {
        cwd,
        signal,
        env,
        sessionEnd: this.#sessionEnd.signal,
        forHook,
        knownUrls,
        controlFiles,
        isAllowed,
        approve,
        showOutput: (text) => id && this.#options.onOutput?.(id, text),
      });
    } catch (error) {
      signal.throwIfAborted();
      result = failure(messageOf(error));
      if (error instanceof Refusal) result.refused = true;
    }
    return { ...result, output: capOutput(result.output) };
  }
}

class Refusal extends UserError {}

const DECLINED = "refused: the user did not approve this call. Do not try it another way; ask what they want instead.";

function nobodyToAsk({ kind }: ApprovalTarget): string {
  const named = { "sensitive path": " that names this file", "host": " that names this host" }[kind as string] ?? "";
  return "refused: this call needs approval, and there is no terminal to ask on. " +
    `The user can pass -yes, or add an allow rule${named} to the agent file.`;
}

function failure(message: string): ToolResult {
  return { output: `Error: ${message}`, isError: true };
}

/** Skills, agents and MCP servers bring their tools along, unless a list is empty or picks among the MCP tools. */
function offeredTools({ tools, permissions, skills, agents }: RegistryOptions, mcp: McpServer[]): Tool[] {
  const lists = [tools ?? ["*"], ...permissions.askersTools ?? []];
  if (lists.some((list) => list.length === 0)) return [];
  const isInAll = (lists: string[][]) => (tool: Tool): boolean =>
    lists.every((list) => list.some((pattern) => isNamed(tool, pattern)));
  const builtin = GENERAL_TOOLS.filter(isInAll(lists));
  if (skills?.length) builtin.push(readSkillTool(skills));
  if (agents?.list.length) builtin.push(askAgentTool(agents));
  const picksMcpTools = (list: string[]): boolean =>
    list.some((pattern) => !BUILTIN_TOOLS.some((name) => isNamed({ name }, pattern)));
  const remote = mcp.flatMap((server) => server.tools).filter(isInAll(lists.filter(picksMcpTools)));

  const owners = new Map<string, string>(BUILTIN_TOOLS.map((name) => [name, "a built-in tool"]));
  for (const { name, aliases } of remote) {
    const owner = plainLine(aliases![0], 200);
    if (owners.has(name)) {
      throw new UserError(`${owner} and ${owners.get(name)} would both be "${name}": rename a server in mcpServers`);
    }
    owners.set(name, owner);
  }
  return [...builtin, ...remote];
}
