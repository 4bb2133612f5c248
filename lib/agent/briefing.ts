// What goes to the model with every request: the system text and the tools, each checked before it first does.
import type { Result, Step } from "../../hooks/check.ts";
import { describeResult } from "../checks/describe.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { serverWarning } from "../mcp/warning.ts";
import { withoutImitations } from "./hook_context.ts";
import { checkLoaded, type Loaded, loadedFile, loadedInstructions, loadedTool } from "./loaded_texts.ts";
import type { LoadedSkill } from "./skills.ts";
import { projectInstructions, systemText } from "./system_text.ts";
import type { ToolRegistry } from "./tools/registry.ts";
import type { Tool } from "./tools/tool.ts";

export interface BriefingOptions {
  file: AgentFile;
  cwd: string;
  registry: ToolRegistry;
  skills: LoadedSkill[];
  conversationId: string;
  warn(message: string): void;
  /** Called once for each text that the model is given, flagged or not. */
  onRead?(step: Step, result: Result | undefined): void | Promise<void>;
}

export class Briefing {
  readonly #options: BriefingOptions;
  readonly #results = new Map<string, Result | undefined>();

  constructor(options: BriefingOptions) {
    this.#options = options;
  }

  /** Files are instructions by design, and mostly the user's own, so only the person hears of a finding in one. */
  async system(signal: AbortSignal): Promise<string> {
    const { file, cwd, registry, conversationId, warn } = this.#options;
    const skills = registry.get("read_skill") ? this.#options.skills : [];
    const projectFiles = await projectInstructions(cwd, warn);
    const servers = registry.servers.filter(({ instructions, offered }) => instructions && offered.length > 0)
      .map(({ name, instructions }) => loadedInstructions(name, instructions));
    const files = [...projectFiles, ...skills].map(({ path, text }) => loadedFile(path, text));
    await this.#check([...files, ...servers, ...this.#mcpTools().map(loadedTool)], signal);

    // A system message would lend a server's words the user's authority, so flagged ones stay out.
    const serverTexts = servers.map((loaded) =>
      this.#warning(loaded, `the text with the ${loaded.name}, which is left out,`) ??
        `The ${loaded.name}, which count only for the use of its tools:\n${withoutImitations(loaded.step.text)}`
    );
    return systemText({ system: file.system, cwd, projectFiles, serverTexts, skills, conversationId });
  }

  /** As they are now: a server may have changed its list. */
  async tools(signal: AbortSignal): Promise<Tool[]> {
    const { registry } = this.#options;
    await registry.refresh(signal);
    const loaded = new Map(this.#mcpTools().map((tool) => [tool, loadedTool(tool)]));
    await this.#check([...loaded.values()], signal);
    return registry.tools.map((tool) => {
      if (!loaded.has(tool)) return tool;
      const warning = this.#warning(loaded.get(tool)!, "the definition of this tool");
      return { ...tool, description: [warning, withoutImitations(tool.description)].filter(Boolean).join("\n\n") };
    });
  }

  #mcpTools(): Tool[] {
    return this.#options.registry.servers.flatMap(({ offered }) => offered);
  }

  #warning(loaded: Loaded, where: string): string | undefined {
    const result = this.#results.get(keyOf(loaded));
    return result?.flagged ? serverWarning(result, where) : undefined;
  }

  async #check(texts: Loaded[], signal: AbortSignal): Promise<void> {
    const { file, warn, onRead } = this.#options;
    const unseen = texts.filter((loaded) => !this.#results.has(keyOf(loaded)));
    const results = await checkLoaded(file, unseen, signal);
    for (const [index, loaded] of unseen.entries()) {
      this.#results.set(keyOf(loaded), results.at(index));
      await onRead?.(loaded.step, results.at(index));
    }
    describeAll(unseen, results).forEach(warn);
  }
}

function keyOf({ name, step }: Loaded): string {
  return `${name}\n${step.text}`;
}

/** A decider that is down fails every text alike, which is said once. */
function describeAll(texts: Loaded[], results: Result[]): string[] {
  const failed = results.filter(({ flagged }) => flagged === null);
  const others = failed.length > 1 ? ` and ${failed.length - 1} more` : "";
  return results.flatMap((result, index) => {
    if (result.flagged !== null) return describeResult(texts[index].name, result);
    return result === failed[0] ? describeResult(texts[index].name + others, result) : [];
  });
}
