import { UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { defineTool, type Tool } from "./tool.ts";

export interface AskedAgents {
  list: { name: string; description?: string }[];
  /** Runs the agent and returns its answer. What it throws, the model sees as the tool's error. */
  ask(agent: string, prompt: string, signal: AbortSignal): Promise<string>;
}

export function askAgentTool(agents: AskedAgents): Tool {
  const names = agents.list.map(({ name }) => name);
  const lines = agents.list.map(({ name, description }) => description ? `- ${name}: ${description}` : `- ${name}`);
  return defineTool({
    name: "ask_agent",
    description: `Ask another agent and get its answer. It sees only your prompt. The agents:\n${lines.join("\n")}`,
    input: { agent: z.string().meta({ enum: names }), prompt: z.string().describe("The whole question or task") },
    run({ agent, prompt }, { signal }): Promise<string> {
      if (!names.includes(agent)) throw new UserError(`there is no such agent; the agents are: ${names.join(", ")}`);
      return agents.ask(agent, prompt, signal);
    },
  });
}
