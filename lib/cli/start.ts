// From the words of a command line to an exit code, whatever goes wrong on the way.
import { messageOf, UserError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { plainText } from "../text/plain.ts";
import { type Args, parseCommandLine } from "./args.ts";
import type { CommandName } from "./commands.ts";
import { ClosedPipe, EXIT, writeErr, writeOut } from "./stdio.ts";

export type Loaders = Record<CommandName, () => Promise<{ run(args: Args): Promise<number> }>>;

export async function start(argv: string[], loaders: Loaders): Promise<number> {
  let args: Args | undefined;
  try {
    args = parseCommandLine(argv);
    if (args.has("help")) writeOut((await import("./help.ts")).helpText(args.command));
    else if (args.has("version")) writeOut(`mm ${VERSION} (Deno ${Deno.version.deno}, ${Deno.build.target})\n`);
    else return await (await loaders[args.command]()).run(args);
    return EXIT.ok;
  } catch (error) {
    if (!args && argv.includes("check")) {
      const { failAsHook, isMeantAsHook } = await import("./check_mode.ts");
      if (await isMeantAsHook(argv)) return await failAsHook(error);
    }
    if (error instanceof ClosedPipe) return EXIT.closedPipe;
    writeErr(`mm: ${plainText(explanation(error))}\n`);
    return EXIT.failed;
  }
}

function explanation(error: unknown): string {
  if (error instanceof UserError) return error.message;
  if (error instanceof Error && error.stack && Deno.env.get("MM_DEBUG")) return error.stack;
  return `${messageOf(error)} (MM_DEBUG=1 shows where this happened)`;
}
