// `--baseline FILE`: the ids of the findings in an earlier `--json` output.
import { UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { fileChunks } from "../../os/file_chunks.ts";
import { decodeStream } from "../../text/decode.ts";
import { splitLines } from "../../text/lines.ts";

export async function readBaseline(path: string): Promise<string[]> {
  const ids: string[] = [];
  try {
    for await (const { number, text } of splitLines(decodeStream(fileChunks(path)))) {
      if (text.trim() === "") continue;
      const row = tryParseJson(text);
      if (!isObject(row) || !("flagged" in row)) {
        throw new UserError(`line ${number} is no result of mm; write the file with mm check --json`);
      }
      for (const finding of Array.isArray(row.findings) ? row.findings : []) {
        if (isObject(finding) && typeof finding.id === "string") ids.push(finding.id);
      }
    }
  } catch (error) {
    throw error instanceof UserError ? new UserError(`cannot use the baseline ${path}: ${error.message}`) : error;
  }
  return ids;
}
