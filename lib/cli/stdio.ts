// The three standard streams. Writes are synchronous and whole, so nothing is lost or reordered at exit.
import { UserError } from "../base/errors.ts";
import { fileFault } from "../os/file_chunks.ts";
import { readAll } from "../base/streams.ts";
import { plainText } from "../text/plain.ts";

/** A closed pipe gives what a shell reports for a program that SIGPIPE ended. */
export const EXIT = { ok: 0, flagged: 1, failed: 2, closedPipe: 141 } as const;

/** Whoever read standard output has gone. Let it pass: the program then ends quietly. */
export class ClosedPipe extends Error {
  override name = "ClosedPipe";
}

export type Stream = "stdout" | "stderr";

export function writeOut(data: string | Uint8Array): void {
  try {
    writeAll("stdout", data);
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) throw new ClosedPipe("standard output was closed");
    throw new UserError(`cannot write to standard output: ${fileFault(error).message}`);
  }
}

export function writeErr(data: string | Uint8Array): void {
  try {
    writeAll("stderr", data);
  } catch {
    // There is nowhere left to report this.
  }
}

/** A diagnostic on standard error, as `mm: message`. The message may hold untrusted text. */
export function note(message: string): void {
  endLine();
  writeErr(`mm: ${plainText(message)}\n`);
}

let isInMidLine = false;

/** Ends the line that relayed output left open. Standard output stays as it came, byte for byte. */
export function endLine(): void {
  if (isInMidLine) writeErr("\n");
  isInMidLine = false;
}

/** Passes on what another program printed. */
export function relay(stream: Stream, bytes: Uint8Array): void {
  (stream === "stdout" ? writeOut : writeErr)(bytes);
  if (bytes.length > 0) isInMidLine = bytes.at(-1) !== 0x0a;
}

function writeAll(stream: Stream, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  for (let written = 0; written < bytes.length;) {
    try {
      written += Deno[stream].writeSync(bytes.subarray(written));
    } catch (error) {
      if (!wouldBlock(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

/** Writes to standard output in the order of the calls, without blocking the thread while the reader is slow. */
export function queuedOutput(): (bytes: Uint8Array) => Promise<void> {
  let last = Promise.resolve();
  return (bytes) =>
    last = last.then(async () => {
      for (let written = 0; written < bytes.length;) {
        try {
          written += await Deno.stdout.write(bytes.subarray(written));
        } catch (error) {
          if (!wouldBlock(error)) throw error;
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    });
}

// A parent can hand over a stream in non-blocking mode.
const RETRY_MS = 2;

function wouldBlock(error: unknown): boolean {
  return error instanceof Error && error.name === "WouldBlock";
}

/** Standard input as it arrives. Each chunk is the caller's to keep. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(64 * 1024);
  while (true) {
    let count;
    try {
      count = await Deno.stdin.read(buffer);
    } catch (error) {
      if (!wouldBlock(error)) throw new UserError(`cannot read standard input: ${fileFault(error).message}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    if (count === null) return;
    yield buffer.slice(0, count);
  }
}

/** All of standard input, decoded. Throws a UserError past `limit` bytes. */
export async function readStdin(limit: number): Promise<string> {
  const { decodeText } = await import("../text/decode.ts");
  return decodeText(await readAll(stdinChunks(), limit, "standard input"));
}

/** Reads standard input to its end, so that its writer meets no closed pipe. */
export async function drainStdin(): Promise<void> {
  if (Deno.stdin.isTerminal()) return;
  for await (const _ of stdinChunks());
}

const STYLES = {
  bold: 1,
  dim: 2,
  italic: 3,
  underline: 4,
  struck: 9,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
} as const;

export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

export function hasColour(stream: Stream): boolean {
  return Deno[stream].isTerminal() && !Deno.env.get("NO_COLOR") && Deno.env.get("TERM") !== "dumb";
}

/** Colours text for a stream, if that is a terminal and NO_COLOR is not set. */
export function painter(stream: Stream): Paint {
  const colour = hasColour(stream);
  return (style, text) => colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}
