// What `mm check` is asked to read, and the one shape that each of its sources gives an input.
import type { Check, Step } from "../../../hooks/check.ts";
import type { Gathered } from "../../checks/gathered.ts";
import { fileChunks } from "../../os/file_chunks.ts";
import type { Args } from "../args.ts";
import { note } from "../stdio.ts";
import type { Piece } from "./pieces.ts";

/** What the command line asks for. */
export interface Plan {
  args: Args;
  checks: Check[];
  /** The command to run, in place of `paths`. */
  program?: string[];
  /** `-` is standard input. */
  paths: string[];
  stdin: AsyncIterable<Uint8Array>;
  signal: AbortSignal;
}

export interface Origin {
  /** What a person is told that the input is. */
  name: string;
  file?: string;
  /** A row's own id. */
  id?: unknown;
  inFolder?: boolean;
  /** Its findings are in pages and members, not at lines of the file. */
  isDocument?: boolean;
  /** Of the command that mm ran. */
  exitCode?: number;
}

export interface Input {
  origin: Origin;
  /** At least one. Throws where this input cannot be checked. */
  piecesFor(check: Check): Piece[];
}

export type SkipReason = "binary" | "ignored" | "excluded" | "special";

export function originOf(path: string): Origin {
  return path === "-" ? { name: "standard input" } : { name: path, file: path };
}

export function chunksOf(plan: Plan, path: string): AsyncIterable<Uint8Array> {
  return path === "-" ? plan.stdin : fileChunks(path);
}

export function failedInput(origin: Origin, error: unknown): Input {
  return {
    origin,
    piecesFor(): never {
      throw error;
    },
  };
}

/** `known` is what the source can tell beyond the command line. */
export function gatheredInput(
  plan: Plan,
  origin: Origin,
  text: Gathered,
  known: (check: Check) => Pick<Step, "command" | "unread">,
): Input {
  if (text.isBlank && !origin.inFolder) note(`${origin.name} was empty`);
  return {
    origin,
    piecesFor(check): Piece[] {
      const { command, unread } = known(check);
      return [{ step: { ...stepContext(plan, origin, command), ...text.textFor(check), unread } }];
    },
  };
}

/** All of a step but its text. `ran` is the command that mm itself ran. */
export function stepContext({ args }: Plan, origin: Origin, ran?: string): Omit<Step, "text"> {
  const [command, question] = [args.value("command") ?? ran, args.value("question")];
  const kind = question !== undefined ? "ask" : command !== undefined ? "shell" : origin.file ? "read" : "other";
  return { kind, target: origin.file, command, question };
}
