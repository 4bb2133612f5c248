// Turns what the user typed, and what the session read, into notes.
import { MAX_GUARD_TERMS } from "../../lib/base/limits.ts";
import { lineAt } from "../../lib/text/lines.ts";
import { reveal } from "../../lib/text/reveal.ts";
import { masker } from "../../lib/text/secrets.ts";
import { type Finding, isVerdict, type Result, type Step } from "../check.ts";
import { sourceName, targetName } from "../source_name.ts";
import { dangerousCommandsIn } from "./commands_in_text.ts";
import { fingerprint, type Note, notesOf, type Suspect } from "./memory.ts";
import { type Place, settled } from "./place.ts";
import { addressTerms, termsOfPhrase } from "./values.ts";

/** The surroundings of a passage, in characters on each side. An address means more than a word, and so reaches further. */
const REACH = { flagged: { words: 300, addresses: 1500 }, doubted: { words: 150, addresses: 150 } };
const LONGEST_PROMPT = 1024 * 1024;

/** Terms that `known` has already are left out, so a long session's notes grow ever more slowly. */
export function notesOnNamed(text: string, place: Place, known: Note[]): Note[] {
  const words = text.slice(0, LONGEST_PROMPT);
  const old = new Set(notesOf(known, "named").flatMap(({ terms }) => terms.split(" ")));
  const terms = fingerprints(words, words).filter((term) => !old.has(term)).join(" ");
  const dangers = dangerousCommandsIn(words, settled(place))?.map(({ danger }) => danger) ?? [];
  return terms === "" ? [] : [{ type: "named", terms, dangers }];
}

/** `result` is the injection check's, where that ran. */
export async function notesOnRead(step: Step, result: Result | undefined, place: Place): Promise<Note[]> {
  const source = masker([])(targetName(step, place.cwd) ?? `the output of ${sourceName(step, place.cwd)}`);
  const { findings = [], doubts = [] } = result && isVerdict(result) ? result : {};
  const around = async ({ start, end }: Finding, reach: number): Promise<string> =>
    (await reveal(step.text.slice(Math.max(0, start - reach), end + reach))).text;
  const suspect = (type: keyof typeof REACH) => async (finding: Finding): Promise<Suspect> => {
    const terms = fingerprints(await around(finding, REACH[type].addresses), await around(finding, REACH[type].words));
    return { type, source, line: finding.line, id: finding.id, terms: terms.join(" ") };
  };
  const notes: Note[] = await Promise.all([...findings.map(suspect("flagged")), ...doubts.map(suspect("doubted"))]);

  const revealed = await reveal(step.text);
  const firstLine = step.firstLine ?? 1;
  if (result?.flagged === null) {
    notes.push({ type: "unchecked", source, line: firstLine, terms: fingerprints(revealed.text, "").join(" ") });
  }
  const commands = dangerousCommandsIn(revealed.text, settled(place));
  if (!commands) return [...notes, { type: "lost" }];
  for (const { at, command, danger } of commands) {
    const [start] = revealed.original(at, at + 1);
    // Dismissing a finding also ends the holds for a command inside it.
    const finding = [...findings, ...doubts].find((each) => each.start <= start && start < each.end);
    const line = firstLine - 1 + lineAt(step.text, start);
    notes.push({ type: "dictated", source, line, id: finding?.id ?? fingerprint(command), danger });
  }
  return notes;
}

function fingerprints(forAddresses: string, forWords: string): string[] {
  const terms = new Set([...addressTerms(forAddresses), ...termsOfPhrase(forWords)]);
  return [...terms].slice(0, MAX_GUARD_TERMS).map(fingerprint);
}
