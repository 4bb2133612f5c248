// `mm check outcome -- CMD`: runs the command as a shell would, shows its output, and gathers it.
import { UserError } from "../../base/errors.ts";
import { fileFault } from "../../os/file_chunks.ts";
import { shellQuote } from "../../os/shell_quote.ts";
import { settlesWithin } from "../../base/with_deadline.ts";
import { Gathered } from "../../checks/gathered.ts";
import { StreamDecoder } from "../../text/decode.ts";
import { plainLine } from "../../text/plain.ts";
import { failedInput, gatheredInput, type Input, type Plan } from "./inputs.ts";
import { note, writeErr, writeOut } from "../stdio.ts";

// The wait for output after the command has ended, in short turns: a slow reader can stall one, but not all.
const DRAIN_TURNS = 40;
const TURN_MS = 25;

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
  // Plain --json keeps standard output for the verdict, so that it can be parsed.
  const show = args.has("json") && !args.has("tee") ? writeErr : writeOut;
  const exitCode = await watch(
    child,
    Promise.all([relay(child.stdout, show, text), relay(child.stderr, writeErr, text)]),
  );
  yield gatheredInput(plan, { name: `the output of ${name}`, exitCode }, text, args.value("command") ?? line);
}

async function whyNotFound(program: string): Promise<string> {
  if (!await Deno.stat(program).then(({ isFile }) => isFile, () => false)) {
    return `no such program${/[\s=]/.test(program) ? "; for a shell line, use -- sh -c '...'" : ""}`;
  }
  if (!program.includes("/")) return "no such program on the PATH; put ./ before the name of a file in this folder";
  return "the program that its #! line names is missing, or that line ends in CRLF";
}

async function relay(
  stream: ReadableStream<Uint8Array>,
  show: (bytes: Uint8Array) => void,
  text: Gathered,
): Promise<void> {
  const decoder = new StreamDecoder();
  for await (const chunk of stream) {
    show(chunk);
    text.push(decoder.push(chunk), chunk.length);
  }
  text.push(decoder.end(), 0);
}

async function watch(child: Deno.ChildProcess, relayed: Promise<unknown>): Promise<number> {
  const stopForwarding = forwardSignals(child);
  relayed.catch(() => send(child, "SIGTERM"));
  const { code } = await child.status.finally(stopForwarding);
  for (let turn = 0; turn < DRAIN_TURNS; turn++) {
    if (await settlesWithin(relayed, TURN_MS)) return await relayed.then(() => code);
  }
  note("the command left a process that holds its output open; what that prints from now on is not checked");
  return code;
}

function forwardSignals(child: Deno.ChildProcess): () => void {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  // A terminal sends Ctrl-C to the command itself, and many programs take a second one as "skip the clean-up".
  const onTerminal = Deno.stdin.isTerminal() || Deno.stderr.isTerminal();
  const listeners = signals.map((signal) => {
    const listener = (): void => signal === "SIGINT" && onTerminal ? undefined : send(child, signal);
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
