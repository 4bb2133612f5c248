// `mm acp`: the agent inside an editor. Standard output carries the protocol and nothing else.
import { MessageTooLargeError, ndJsonStream } from "@agentclientprotocol/sdk";
import { AcpServer } from "../acp/server.ts";
import { inheritedDepth } from "../agent/depth.ts";
import { UserError } from "../base/errors.ts";
import { MAX_EDITOR_MESSAGE_BYTES, sizeText } from "../base/limits.ts";
import { chooseAgentFile, chooseModel } from "./agent_choice.ts";
import { type Args, usageError } from "./args.ts";
import { Interrupts } from "./interrupts.ts";
import { EXIT, note, queuedOutput, stdinChunks } from "./stdio.ts";

export async function run(args: Args): Promise<number> {
  if (args.operands.length > 0 || args.rest) throw usageError("acp", "name the agent file with -config.");
  if (Deno.stdin.isTerminal()) note("waiting for an editor to speak ACP on standard input; Ctrl-C leaves");
  const depth = inheritedDepth();
  const server = new AcpServer(async (cwd) => {
    // An editor can be set to approve every request, so it is not asked to trust a file.
    const file = await chooseAgentFile(args, undefined, { cwd, mayAsk: false });
    return { file, settings: await chooseModel(args, file), cwd, depth };
  });

  const output = new WritableStream({ write: queuedOutput() });
  const limit = { maxMessageBytes: MAX_EDITOR_MESSAGE_BYTES };
  const connection = server.connect(ndJsonStream(output, ReadableStream.from(stdinChunks()), limit));
  const interrupts = new Interrupts();
  interrupts.begin().addEventListener("abort", () => connection.close());
  await connection.closed;
  await server.close(interrupts.beginFarewell());
  if (connection.signal.reason instanceof MessageTooLargeError) {
    throw new UserError(`the editor sent a message of over ${sizeText(MAX_EDITOR_MESSAGE_BYTES)}; attach less`);
  }
  return interrupts.exitCode ?? EXIT.ok;
}
