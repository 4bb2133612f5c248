// `--diff`: each file of a unified diff is an input. Its hunks are judged whole, and only added lines count.
import { parsePatch, type StructuredPatch } from "diff";
import type { Finding } from "../../../hooks/check.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { MAX_TEXT_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { excluder } from "../../os/exclude.ts";
import { decodeText, SAMPLE_BYTES } from "../../text/decode.ts";
import { hasWordlessName, packedFormat } from "../../text/formats.ts";
import { plainLine } from "../../text/plain.ts";
import { note } from "../stdio.ts";
import { chunksOf, failedInput, type Input, originOf, type Plan, type SkipReason, stepContext } from "./inputs.ts";

const NO_FILE = "/dev/null";
const LEFT_OUT = "the diff does not hold its text; check the file itself";
/** a/ and b/, or what git's diff.mnemonicPrefix puts there. */
const SIDE_PREFIX = /^[abciow12]\//;
// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

type Patch = Omit<StructuredPatch, "oldHeader" | "newHeader">;

interface AddedLine {
  /** In the new file. */
  line: number;
  /** In the text of the hunks. */
  start: number;
  end: number;
}

export async function* diffInputs(plan: Plan, skip: (reason: SkipReason) => void): AsyncGenerator<Input> {
  const isExcluded = excluder(plan.args.values("exclude"));
  for (const path of plan.paths) {
    let patches: Patch[] = [];
    try {
      const text = decodeText(await readAll(chunksOf(plan, path), MAX_TEXT_BYTES, "the diff"));
      if (text.trim() === "") note(`${originOf(path).name} was empty`);
      else patches = patchesIn(text);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield failedInput(originOf(path), error);
    }
    for (const patch of patches) {
      const file = newPath(patch);
      if (file === NO_FILE) continue;
      const origin = { name: file, file, inFolder: true };
      const { text, added } = newSide(patch);
      if (isExcluded(file, ".")) skip("excluded");
      else if (patch.isBinary && hasWordlessName(file)) skip("binary");
      else if (patch.isBinary) yield failedInput(origin, new UserError(LEFT_OUT));
      else if (added.length > 0) {
        const step = {
          ...stepContext(plan, origin),
          text,
          only: added,
          unread: isPacked(file, text) ? LEFT_OUT : undefined,
        };
        yield { origin, piecesFor: () => [{ step, locate: (finding) => atAddedLine(finding, added) }] };
      }
    }
  }
}

/** Git takes a PDF without a zero byte for text, though its words are compressed. */
function isPacked(file: string, text: string): boolean {
  return /\.pdf$/i.test(file) || packedFormat(new TextEncoder().encode(text.slice(0, SAMPLE_BYTES))) !== undefined;
}

function patchesIn(diff: string): Patch[] {
  const plain = diff.includes("\n\x1b[") ? diff.replace(COLOUR, "") : diff;
  // The parser does not know the form that --binary gives.
  const text = plain.replaceAll("\r\n", "\n").replace(/^GIT binary patch$/gm, "Binary files ? and ? differ");
  if (/^diff --(?:cc|combined) /m.test(text)) {
    throw new UserError("this is the combined diff of a merge; compare with one parent, as in git diff HEAD^ HEAD");
  }
  let patches: Patch[];
  try {
    patches = parsePatch(text);
  } catch (error) {
    throw new UserError(`the diff is damaged: ${plainLine(messageOf(error), 200)}`);
  }
  const named = patches.filter(({ newFileName }) => newFileName !== undefined);
  const outside = filesLeftOut(text, named);
  if (named.length + outside.length === 0 || patches.some((patch) => patch.hunks.length && !patch.newFileName)) {
    throw new UserError("this is no unified diff; make one with git diff or diff -u");
  }
  return [...named, ...outside];
}

/** The files that a diff only mentions in passing: binary ones, and those that diff -r finds on one side. */
function filesLeftOut(diff: string, named: Patch[]): Patch[] {
  const patch = (oldFileName: string, newFileName: string): Patch => ({
    oldFileName,
    newFileName,
    isBinary: true,
    hunks: [],
  });
  const binaries = named.some(({ isBinary }) => isBinary)
    ? []
    : diff.matchAll(/^Binary files (.+?) and (.+) differ$/gm);
  return [
    ...Array.from(binaries, ([, before, after]) => patch(before, after)),
    ...Array.from(diff.matchAll(/^Only in (.+?): (.+)$/gm), ([, folder, name]) => patch(NO_FILE, `${folder}/${name}`)),
  ];
}

function newPath({ oldFileName = NO_FILE, newFileName = NO_FILE, isDelete }: Patch): string {
  if (isDelete) return NO_FILE;
  const hasSides = oldFileName === NO_FILE || (SIDE_PREFIX.test(oldFileName) && oldFileName[0] !== newFileName[0]);
  return hasSides ? newFileName.replace(SIDE_PREFIX, "") : newFileName;
}

/** The hunks as the new file has them, with a blank line after each. */
function newSide({ hunks }: Patch): { text: string; added: AddedLine[] } {
  const added: AddedLine[] = [];
  let text = "";
  for (const { newStart, lines } of hunks) {
    for (const [index, marked] of lines.filter((line) => !/^[-\\]/.test(line)).entries()) {
      const start = text.length;
      text += marked.slice(1) + "\n";
      if (marked.startsWith("+")) added.push({ line: newStart + index, start, end: text.length - 1 });
    }
    text += "\n";
  }
  return { text, added };
}

function atAddedLine(finding: Finding, added: AddedLine[]): Finding {
  return { ...finding, line: added.find(({ end }) => end > finding.start)!.line };
}
