// `mm doctor` tries the agent file and those of its asked agents, and goes on past each fault.
import type { ModelSettings } from "../agent/chat/chat.ts";
import { failure, type Finding, tryDecider, tryModel, tryTools } from "../agent/diagnosis.ts";
import { secretsOf } from "../agent/masking.ts";
import { modelSettings } from "../agent/model_settings.ts";
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { plainText } from "../text/plain.ts";
import { masker } from "../text/secrets.ts";
import { chooseAgentFile, chooseModel } from "./agent_choice.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, painter, writeOut } from "./stdio.ts";

const COLOURS = { ok: "green", warn: "yellow", FAIL: "red" } as const;

export async function run(args: Args): Promise<number> {
  if (args.operands.length > 0) throw usageError("doctor", "name the agent file with -config.");
  const paint = painter("stdout");
  const root = await chooseAgentFile(args);
  const mask = masker(secretsOf(root));
  let rootSettings: ModelSettings | undefined;
  let failed = false;
  for (const file of filesUnder(root)) {
    writeOut(`${paint("bold", plainText(file.path ?? "No agent file (mm init writes one)"))}\n`);
    const settings = async (): Promise<ModelSettings> =>
      file === root ? rootSettings = await chooseModel(args, root) : modelSettings(file, {}, rootSettings);
    for await (const { level, part, text } of findings(file, settings)) {
      failed ||= level === "FAIL";
      const lines = plainText(mask(text)).replaceAll("\n", `\n${" ".repeat(17)}`);
      writeOut(`  ${paint(COLOURS[level], level.padEnd(4))}  ${part.padEnd(7)}  ${lines}\n`);
    }
  }
  return failed ? EXIT.flagged : EXIT.ok;
}

async function* findings(file: AgentFile, settings: () => Promise<ModelSettings>): AsyncGenerator<Finding> {
  // Each part has a deadline of its own.
  const { signal } = new AbortController();
  yield await settings().then((chosen) => tryModel(chosen, signal)).catch((error) => failure("model", error));
  yield await tryDecider(file, signal).catch((error) => failure("decider", error));
  try {
    yield* tryTools(file, Deno.cwd(), signal);
  } catch (error) {
    yield failure("mcp", error);
  }
}
