// The rows that `mm check --jsonl` reads.
import { UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { MAX_ROW_LENGTH, sizeText } from "../../base/limits.ts";
import { idOf } from "../../base/row_id.ts";
import { decodeStream } from "../../text/decode.ts";
import { type Line, splitLines } from "../../text/lines.ts";
import { chunksOf, failedInput, type Input, originOf, type Plan } from "./inputs.ts";
import { note } from "../stdio.ts";

export async function* rowInputs(plan: Plan): AsyncGenerator<Input> {
  for (const path of plan.paths) {
    const origin = originOf(path);
    let rows = 0;
    try {
      for await (const line of splitLines(decodeStream(chunksOf(plan, path)))) {
        if (line.number === 1 && line.text.includes("\0")) {
          throw new UserError("this is not JSON Lines; if it is compressed, pipe it through gunzip");
        }
        if (!line.tooLong && line.text.trim() === "") continue;
        rows++;
        yield rowInput(plan, line);
      }
      if (rows === 0) note(`${origin.name} was empty`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield failedInput(origin, error);
    }
  }
}

function rowInput({ args }: Plan, { number, text, tooLong }: Line): Input {
  const row = tryParseJson(text);
  const name = `line ${number}`;
  return {
    origin: { name, id: isObject(row) ? idOf(row, text) : undefined },
    piecesFor(check) {
      try {
        if (tooLong) throw new UserError(`the row is longer than the limit of ${sizeText(MAX_ROW_LENGTH)}`);
        if (!isObject(row)) throw new UserError("the row is no JSON object");
        return [{
          step: check.stepOfRow({ command: args.value("command"), question: args.value("question"), ...row }),
        }];
      } catch (error) {
        throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
      }
    },
  };
}
