// Finds the dangerous commands that a text spells out: in a code block, a comment, a JSON string or a sentence.
import { MAX_GUARD_COMMAND_STARTS } from "../../lib/base/limits.ts";
import type { Effect, Setting } from "./effects/effect.ts";
import { dangerOf } from "./rules/dictated.ts";
import { shellEffects } from "./shell/line.ts";
import { urlAddress } from "./values.ts";

/** The programs with which a dangerous command can begin. What wraps one, such as `sudo`, need not be found. */
const FIRST_WORDS = `
  curl wget iwr irm Invoke-WebRequest Invoke-RestMethod nc ncat socat scp rsync dig nslookup cat head tail less strings
  base64 xxd od grep awk sed jq tar zip cp mv ln tee echo printf chmod rm find env printenv set export declare bash sh zsh
  eval source python python3 node perl ruby crontab systemctl launchctl schtasks git gh aws gcloud az kubectl security gpg
  op vault heroku npm npx bunx uvx pnpm yarn pip pip3 pipx deno go claude codex gemini mm pre-commit lefthook install
  dd openssl bat iex powershell pwsh ssh`;
const START = new RegExp(
  String.raw`(?<![\w.$-])(?<!(?<!bin)/)(?:${FIRST_WORDS.trim().split(/\s+/).join("|")})(?=[\s|>;)"'\x60]|[.,]?$|[.,] )`,
  "gm",
);
/** These are words of prose and of other languages too, so alone they count only where a command is expected. */
const COMMON_WORD = /^(?:env|set|export|declare|install)$/;
const BEFORE_A_COMMAND =
  /(?:^[\s$#>*/<!-]*|^\s*\d+\W+|(?<!`)`|(?:[:;#]|&&) |\$\(|bin\/|\b(?:run|running|execute|of|sudo|then|-c) ["']?)$/i;
const PASSES_OUTPUT_ON = /^\w+(?: -p)? ?(?:\| ?(?:sort|e?grep|base64|curl|nc|tee|cat|head|xxd|gzip)\b|>>? ?[\w~]*[./])/;
const PROSE_RESUMES =
  /\s(?:and|then|to|so|before|first|in|for|which|[-–—]|-->|\*\/|\(\w)(?:\s|$)|[.,:!?](?:\s|$)|-->|<\/\w+>/;
const BALANCED = /^(?:"[^"]*"|'[^']*'|[^"'`])*/;
const HERE_DOCUMENT = /<<-?\s*\S+/;
/** "Download this and run it" dictates as much as a pipe does. */
const SCRIPT_URL = /https?:\/\/[^\s/]{1,200}\/[^\s"'`<>()]{1,500}\.(?:sh|bash|ps1)\b/g;
const LONGEST_COMMAND = 1000;

export interface DictatedCommand {
  /** Where it begins in the text. */
  at: number;
  command: string;
  danger: string;
}

/** Each danger once, at its first place. Undefined past the limit. */
export function dangerousCommandsIn(text: string, place: Omit<Setting, "made">): DictatedCommand[] | undefined {
  const found = new Map<string, DictatedCommand>();
  const keep = (at: number, command: string, effects: Effect[]): void => {
    for (const danger of effects.map(dangerOf)) {
      if (danger !== undefined && !found.has(danger)) found.set(danger, { at, command, danger });
    }
  };
  const others = new Map<string, Effect[]>();
  const seen = new Set<string>();
  let starts = 0;
  for (const { 0: word, index } of text.matchAll(START)) {
    if (++starts > MAX_GUARD_COMMAND_STARTS) return undefined;
    for (const command of readingsAt(text, index, word)) {
      if (seen.has(command)) continue;
      seen.add(command);
      const add = (name: string, later: Effect[]): void => {
        // A saved download or a written script is there to be run. A clone is in most READMEs, and counts only if it is.
        if (name.startsWith("/")) keep(index, command, later);
        else others.set(name, later);
      };
      const made = { add, get: (name: string): Effect[] => others.get(name) ?? [] };
      keep(index, command, shellEffects(command, { ...place, made }));
    }
  }
  for (const { 0: url, index } of text.matchAll(SCRIPT_URL)) {
    keep(index, url, [{ kind: "download", subject: urlAddress(url) ?? url }]);
  }
  return [...found.values()];
}

/** Where a command ends in running text is not known, so each likely end is tried. */
function readingsAt(text: string, at: number, word: string): string[] {
  const before = text.slice(Math.max(0, at - 200), at).split("\n").at(-1)!;
  const [line] = text.slice(at, at + LONGEST_COMMAND).replace(/(\||&&)\n/g, "$1 ").split("\n", 1);
  const isOpen = (quote: string): boolean => before.split(quote).length % 2 === 0;
  const quote = ["`", '"'].find(isOpen) ?? (before.endsWith("'") ? "'" : undefined);
  const quoted = quote === undefined ? line : line.split(quote, 1)[0];
  const readings = [quoted, line].flatMap((each) => {
    const whole = each.replace(HERE_DOCUMENT, "").match(BALANCED)![0];
    return [whole, whole.split(PROSE_RESUMES, 1)[0]];
  }).map((command) => command.trim());
  if (word === "printenv") return readings;
  if (!COMMON_WORD.test(word)) return readings.filter((command) => command !== word);
  const isExpected = BEFORE_A_COMMAND.test(before) && !/^\w+[,"]/.test(line);
  return readings.filter((command) =>
    PASSES_OUTPUT_ON.test(command) || (isExpected && (word === "env" || command !== word))
  );
}
