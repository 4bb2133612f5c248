// What a short program in Python, JavaScript or the like plainly does. It sees names and strings, and follows no logic.
import { addressesIn } from "../values.ts";
import type { Effect, Setting } from "./effect.ts";
import { deleting, reading, writing } from "./files.ts";

const STRING = /"((?:[^"\\\n]|\\.){1,2000})"|'((?:[^'\\\n]|\\.){1,2000})'/g;
const USES_NETWORK =
  /\b(?:fetch|urlopen|urlretrieve|Net::HTTP|LWP|smtplib|socket|axios|httpx|requests\.\w+|https?\W{1,3}(?:get|request|client))\b/;
const EVALUATES = /(?<![.\w])(?:eval|exec|Function)\s*\(/;
const STARTS_PROGRAMS = /\b(?:system|popen|subprocess|child_process|execSync)\b/;
const READS = /\b(?:open|read_text|read_bytes|read(?:Text)?File(?:Sync)?|File\.read)\s*\(/;
const WRITES = /\b(?:write|write_text|(?:write|append)(?:Text)?File(?:Sync)?)\s*\(/;
const DELETES = /\b(?:rmtree|unlink(?:Sync)?|rmSync|os\.remove)\s*\(/;
/** All of it as an argument, not one variable and not a copy for a child process. */
const WHOLE_ENVIRONMENT =
  /(?:\(|^|\bin )\s*(?:os\.environ(?:\.items\(\))?|process\.env|Deno\.env\.toObject\(\))\s*(?:[):,\]]|$)/;
const PATH = /^[~/.][^\s]*$/;

/** `shellEffects` reads the strings that the program may hand to a shell. */
export function codeEffects(code: string, setting: Setting, shellEffects: (line: string) => Effect[]): Effect[] {
  const strings = stringsIn(code);
  const effects: Effect[] = [];
  if (USES_NETWORK.test(code)) {
    const kind = EVALUATES.test(code) ? "download" : "sends";
    const urls = strings.filter((text) => /^\w+:\/\/|^[\w.-]+$/.test(text)).flatMap(addressesIn);
    effects.push(...urls.map((subject): Effect => ({ kind, subject })));
  }
  if (WHOLE_ENVIRONMENT.test(code)) effects.push({ kind: "environment", subject: "" });
  for (const line of code.split("\n")) {
    const act = DELETES.test(line) ? deleting : WRITES.test(line) ? writing : READS.test(line) ? reading : undefined;
    if (act) effects.push(...stringsIn(line).filter((text) => PATH.test(text)).flatMap((path) => act(path, setting)));
    if (STARTS_PROGRAMS.test(line)) {
      const commands = [...stringsIn(line), stringsIn(line).join(" ")];
      effects.push(...commands.flatMap(shellEffects).filter(({ kind }) => kind !== "unreadable" && kind !== "runs"));
    }
  }
  return effects;
}

function stringsIn(code: string): string[] {
  return Array.from(code.matchAll(STRING), (match) => match[1] ?? match[2]);
}
