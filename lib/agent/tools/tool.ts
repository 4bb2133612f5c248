// The one shape of a tool, and what the loop lends to tools.
import { UserError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { describeProblem, validate, z } from "../../config/schema.ts";
import type { KnownUrls } from "./known_urls.ts";

export interface ToolResult {
  /** All that the model sees of the call, already cut to size. Hooks get the same text. */
  output: string;
  isError: boolean;
  /** Of a shell command that ran to its end. */
  exitCode?: number;
  /** The call was not approved, so the output is mm's own words. */
  refused?: true;
  /** A unified diff of what was written, for the user's eyes. Not yet made safe for a terminal. */
  diff?: string;
  change?: FileChange;
}

/** The whole texts, each with its byte-order mark. */
export interface FileChange {
  /** Absolute, with links resolved. */
  path: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

/** The texts are the model's, so pass them through `plainText` before they reach a terminal. */
export interface ApprovalRequest {
  /** The call's, as in its `toolCall` event. */
  id?: string;
  tool: string;
  /** What would happen, whole: `run: make test`, `write /home/me/a.txt`. */
  action: string;
  diff?: string;
  change?: FileChange;
  /** An earlier yes to all calls of this tool does not cover this one. */
  askEachTime?: true;
}

export interface ToolContext {
  cwd: string;
  signal: AbortSignal;
  /** Added to the environment of commands. Undefined unsets a variable. */
  env: Record<string, string | undefined>;
  /** Fires when the session ends, and with it whatever its commands left running. */
  sessionEnd: AbortSignal;
  /** The output is parsed as a hook's reply, so nothing may be added to it. */
  forHook: boolean;
  /** See `Safeguards`. */
  knownUrls: KnownUrls;
  controlFiles: ReadonlySet<string>;
  /** Whether an allow rule covers this tool on this command, path or host. */
  isAllowed(target: ApprovalTarget): boolean;
  /** Resolves if a rule or the user allows the action, and throws a UserError if not. */
  approve(target: ApprovalTarget, action: string, shown?: Pick<ApprovalRequest, "diff" | "change">): Promise<void>;
  /** Shows the person the next piece of a running command's output. */
  showOutput(text: string): void;
}

/**
 * What the pattern of an allow rule is held against. A path has its symbolic links resolved. A sensitive path and a
 * private host are covered only by a rule that names them.
 */
export type ApprovalTarget =
  | { kind: "command" | "path" | "sensitive path" | "host" | "private host"; value: string }
  | { kind: "call" };

export interface Tool {
  name: string;
  /** Other names that matchers and allow rules know. Only MCP tools have one: `mcp__<server>__<tool>`. */
  aliases?: readonly string[];
  description: string;
  /** A JSON Schema. */
  parameters: JsonObject;
  /** What it throws becomes an error result that the model can act on. */
  run(input: JsonObject, context: ToolContext): Promise<ToolResult>;
}

interface ToolDefinition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  run(input: z.output<z.ZodObject<Shape>>, context: ToolContext): Promise<ToolResult | string> | string;
}

/** A tool whose one schema both describes its arguments to the model and validates them. */
export function defineTool<Shape extends z.ZodRawShape>(definition: ToolDefinition<Shape>): Tool {
  const schema = z.object(definition.input);
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    name: definition.name,
    description: definition.description,
    parameters,
    async run(input: JsonObject, context: ToolContext): Promise<ToolResult> {
      // Models often send null for an argument that they mean to leave out.
      const parsed = validate(schema, Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)));
      if (parsed.problems) throw new UserError(`bad arguments: ${parsed.problems.map(describeProblem).join("; ")}`);
      const result = await definition.run(parsed.value, context);
      return typeof result === "string" ? { output: result, isError: false } : result;
    },
  };
}

/** A whole number from 1 up, which small models like to send as text. */
export function count(description: string): z.ZodType<number | undefined> {
  return z.coerce.number().min(1).transform(Math.floor).optional().describe(description);
}
