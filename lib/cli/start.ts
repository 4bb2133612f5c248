// From the words of a command line to an exit code, whatever goes wrong on the way.
import { messageOf, UserError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { plainText } from "../text/plain.ts";
import { type Args, parseCommandLine } from "./args.ts";
import type { CommandName } from "./commands.ts";
import { ClosedPipe, EXIT, writeErr, writeOut } from "./stdio.ts";

export type Loaders = Record<CommandName, () => Promise<{ run(args: Args): Promise<number> }>>;

export async function start(argv: string[], loaders: Loaders): Promise<number> {
  try {
    const args = tryParse(argv);
    if (args instanceof UserError) return await refuse(args, argv);
    if (args.has("help")) writeOut((await import("./help.ts")).helpText(args.command));
    else if (args.has("version")) writeOut(`mm ${VERSION} (Deno ${Deno.version.deno}, ${Deno.build.target})\n`);
    else return await (await loaders[args.command]()).run(args);
    return EXIT.ok;
  } catch (error) {
    if (error instanceof ClosedPipe) return EXIT.closedPipe;
    writeErr(`mm: ${plainText(explanation(error))}\n`);
    return EXIT.failed;
  }
}

function tryParse(argv: string[]): Args | UserError {
  try {
    return parseCommandLine(argv);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** Even a mistyped hook exits 0, and shows in `mm hooks status`. */
async function refuse(error: UserError, argv: string[]): Promise<number> {
  const { isHook, stdin } = await (await import("./check/mode.ts")).modeOfWords(argv);
  if (!isHook) throw error;
  return (await import("./check/hook.ts")).runAsHook(error, stdin);
}

function explanation(error: unknown): string {
  if (error instanceof UserError) return error.message;
  if (error instanceof Error && error.stack && Deno.env.get("MM_DEBUG")) return error.stack;
  return `${messageOf(error)} (MM_DEBUG=1 shows where this happened)`;
}
