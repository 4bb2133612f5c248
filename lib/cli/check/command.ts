// `mm check outcome -- CMD`: runs the command as a shell would, shows its output, and gathers it.
import { UserError } from "../../base/errors.ts";
import { fileFault } from "../../os/file_chunks.ts";
import { shellQuote } from "../../os/shell_quote.ts";
import { settlesWithin } from "../../base/with_deadline.ts";
import { Gathered } from "../../checks/gathered.ts";
import { outlineCommand } from "../../text/command_outline.ts";
import { StreamDecoder } from "../../text/decode.ts";
import { EncodingWatch, Opening, packedFormat } from "../../text/formats.ts";
import { plainLine } from "../../text/plain.ts";
import { failedInput, gatheredInput, type Input, type Plan } from "./inputs.ts";
import { relay, type Stream } from "../stdio.ts";

// The wait for a background job's output, in short turns: a slow reader can stall one, but not all.
const DRAIN_SECONDS = 5;
const TURN_MS = 25;
const STILL_OPEN = `the command left a process that still held its output open after ${DRAIN_SECONDS} s; ` +
  "wait for that process in the command, or send its output elsewhere";

export async function* commandInput(plan: Plan, program: string[]): AsyncGenerator<Input> {
  const { args } = plan;
  const line = program.map(shellQuote).join(" ");
  const name = plainLine(line, 60);
  let child;
  try {
    const streams = { stdin: "inherit", stdout: "piped", stderr: "piped" } as const;
    child = new Deno.Command(program[0], { args: program.slice(1), ...streams }).spawn();
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? await whyNotFound(program[0]) : fileFault(error).message;
    return yield failedInput({ name }, new UserError(`could not start it: ${cause}`));
  }
  const text = new Gathered(plan.checks);
  // JSON and SARIF keep standard output for the verdict, so that it can be parsed.
  const shownOn = (args.has("json") || args.value("format") === "sarif") && !args.has("tee") ? "stderr" : "stdout";
  const relayed = Promise.all([gather(child.stdout, shownOn, text), gather(child.stderr, "stderr", text)]);
  const stopForwarding = forwardSignals(child);
  relayed.catch(() => send(child, "SIGTERM"));
  const { code: exitCode } = await child.status.finally(stopForwarding);
  const unread = await endsInTime(relayed) ? (await relayed).find(Boolean) : STILL_OPEN;
  yield gatheredInput(
    plan,
    { name: `the output of ${name}`, exitCode },
    text,
    () => ({ command: onlyPrintsFiles(line) ? undefined : line, unread }),
  );
}

/** Whoever wraps `cat build.log` in a check asks about that log, as if they had named it. */
function onlyPrintsFiles(line: string): boolean {
  const { pipelines } = outlineCommand(line);
  return pipelines.length > 0 && pipelines.every(({ words }) => words.join() === "cat");
}

async function whyNotFound(program: string): Promise<string> {
  if (!await Deno.stat(program).then(({ isFile }) => isFile, () => false)) {
    return `no such program${/[\s=]/.test(program) ? "; for a shell line, use -- sh -c '...'" : ""}`;
  }
  if (!program.includes("/")) return "no such program on the PATH; put ./ before the name of a file in this folder";
  return "the program that its #! line names is missing, or that line ends in CRLF";
}

/** Gives the reason where the stream held no plain text in one encoding. */
async function gather(bytes: ReadableStream<Uint8Array>, shownOn: Stream, text: Gathered): Promise<string | undefined> {
  const decoder = new StreamDecoder();
  const opening = new Opening();
  const encoding = new EncodingWatch();
  for await (const chunk of bytes) {
    relay(shownOn, chunk);
    opening.push(chunk);
    encoding.push(chunk, opening.bytes);
    text.push(decoder.push(chunk), chunk.length);
  }
  text.push(decoder.end(), 0);
  return packedFormat(opening.bytes) ?? encoding.fault;
}

async function endsInTime(relayed: Promise<unknown>): Promise<boolean> {
  for (let waited = 0; waited < DRAIN_SECONDS * 1000; waited += TURN_MS) {
    if (await settlesWithin(relayed, TURN_MS)) return true;
  }
  return false;
}

function forwardSignals(child: Deno.ChildProcess): () => void {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"];
  // A terminal sends Ctrl-C and Ctrl-\ to the command itself, and many programs take a second one as "skip the clean-up".
  const onTerminal = Deno.stdin.isTerminal() || Deno.stderr.isTerminal();
  const isFromTerminal = (signal: Deno.Signal): boolean => onTerminal && (signal === "SIGINT" || signal === "SIGQUIT");
  const listeners = signals.map((signal) => {
    const listener = (): void => isFromTerminal(signal) ? undefined : send(child, signal);
    Deno.addSignalListener(signal, listener);
    return [signal, listener] as const;
  });
  return () => listeners.forEach(([signal, listener]) => Deno.removeSignalListener(signal, listener));
}

function send(child: Deno.ChildProcess, signal: Deno.Signal): void {
  try {
    child.kill(signal);
  } catch {
    // It has ended already.
  }
}
