// `mm init` writes a starter agent file into the working directory.
import { namesModel, serverOrigin } from "../agent/model_settings.ts";
import { TrustRecord } from "../agent/trust.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { noAgentFile, readAgentFile } from "../config/agent_file.ts";
import { fileFault } from "../os/file_chunks.ts";
import { createFile } from "../os/replace_file.ts";
import { AGENT_FILE, chooseModel, modelFlags } from "./agent_choice.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, note, writeOut } from "./stdio.ts";

const LOCAL_MODEL = `# A model on this machine, through Ollama: ollama pull qwen3.5:4b
model: qwen3.5:4b
baseUrl: http://localhost:11434/v1
request: {reasoning_effort: none}`;

const REST = `
# provider: anthropic     # openai, the default, is any compatible server
# apiKeyEnv: MY_KEY       # the variable that holds this server's key
# contextWindow: 32768    # in tokens; older messages are summarised before it fills

# Writing, bash and MCP tools need your approval, unless a rule allows them.
# allow:
#   - bash(git status *)
#   - edit_file(src/**)

displayHooks: false       # true lists the hooks that ran, after each answer

# These three checks are on, beside any hooks of your own. List fewer to turn some off.
# checks: [injection, outcome, on-topic]
`;

export async function run(args: Args): Promise<number> {
  if (args.operands.length > 0) throw usageError("init", `it writes ${AGENT_FILE} here, and takes no file name.`);
  const text = `${await modelLines(args)}\n${REST}`;
  try {
    createFile(AGENT_FILE, new TextEncoder().encode(text));
  } catch (error) {
    const exists = error instanceof Deno.errors.AlreadyExists;
    throw new UserError(
      exists
        ? `${AGENT_FILE} exists already, and was left as it is`
        : `cannot write ${AGENT_FILE}: ${fileFault(error).message}`,
    );
  }
  try {
    const record = new TrustRecord(await readAgentFile(AGENT_FILE), Deno.cwd());
    // A decider file that was here before is not ours to vouch for.
    if (record.paths.length === 1) record.save();
  } catch (error) {
    note(`could not mark ${AGENT_FILE} as trusted: ${messageOf(error)}`);
  }
  writeOut(`Wrote ${AGENT_FILE}. Look at its model, test it with "mm doctor", and start with "mm".\n`);
  return EXIT.ok;
}

async function modelLines(args: Args): Promise<string> {
  const flags = modelFlags(args);
  if (!namesModel(noAgentFile(), flags)) {
    if (flags.provider || flags.baseUrl) throw usageError("init", "name the model too, with -model.");
    return LOCAL_MODEL;
  }
  // The key may well be set later, so flags alone are enough.
  const { model, provider, baseUrl } = flags.model ? flags : await chooseModel(args, noAgentFile());
  if (baseUrl !== undefined) serverOrigin(baseUrl);
  return Object.entries({ model, provider, baseUrl })
    .flatMap(([key, value]) => value ? `${key}: ${JSON.stringify(value)}` : []).join("\n");
}
