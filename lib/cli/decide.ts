// `mm decide`, and `mm -config FILE -p STATE` where the file is a decider file.
import { messageOf, UserError } from "../base/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { MAX_ROW_LENGTH, MAX_TEXT_BYTES, sizeText } from "../base/limits.ts";
import { orderedMap } from "../base/ordered_map.ts";
import { idOf } from "../base/row_id.ts";
import { type FileDecider, learnAll, openDecider } from "../checks/file_decider.ts";
import { parseDeciderFile } from "../config/decider_file.ts";
import { readYamlFile, type YamlFile } from "../config/yaml_file.ts";
import { contentText } from "../decide/answers.ts";
import type { Decision } from "../decide/decider.ts";
import { cutting } from "../decide/fit.ts";
import { decodeStream } from "../text/decode.ts";
import { type Line, splitLines } from "../text/lines.ts";
import { jsonLine } from "../text/plain.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, note, readStdin, stdinChunks, writeOut } from "./stdio.ts";

const ROWS_AT_ONCE = 4;

type Decide = (state: string) => Promise<Decision>;

/** Takes the arguments of `mm decide` or of plain `mm`. `yaml` is the -config file, where the caller has read it. */
export async function run(args: Args, yaml?: YamlFile): Promise<number> {
  const path = args.value("config");
  if (path === undefined) throw usageError("decide", "give the decider file with -config FILE.");
  const states = [...args.values("prompt"), ...args.operands, ...args.rest ?? []];
  if (states.length > 1) throw usageError("decide", "give one state, in quotes.");
  const [state = "-"] = states;
  if (args.has("jsonl") && state !== "-") throw usageError("decide", "--jsonl reads its rows from standard input.");

  const opened = deciderIn(path, yaml ?? await readYamlFile(path));
  if (states.length === 0 && Deno.stdin.isTerminal()) {
    throw usageError("decide", `${path} is a decider file: give it a text with -p STATE, or on standard input.`);
  }
  await learnAll(opened);
  const decide = deciding(opened);
  if (args.has("jsonl")) return decideRows(decide);
  writeOut(jsonLine(await decide(state === "-" ? await readStdin(MAX_TEXT_BYTES) : state)) + "\n");
  return EXIT.ok;
}

function deciderIn(path: string, yaml: YamlFile): FileDecider {
  const file = parseDeciderFile(yaml);
  if (Object.keys(file.questions).length === 0) {
    throw yaml.errorAt(["decision", "questions"], "needs at least one question");
  }
  return openDecider(file, { path, yaml, heads: new Map() });
}

function deciding({ decider, inTime, questions }: FileDecider): Decide {
  const fitted = cutting(
    decider,
    (length) => note(`the state was too long for the server; cut to ${length} characters`),
  );
  return async (state) => {
    if (state.trim() === "") throw new UserError("the state is empty");
    return await inTime(new AbortController().signal, (signal) => fitted.decide(state, questions, signal));
  };
}

async function decideRows(decide: Decide): Promise<number> {
  let code: number = EXIT.ok;
  const lines = splitLines(decodeStream(stdinChunks()));
  for await (const result of orderedMap(lines, ROWS_AT_ONCE, (line) => decideRow(line, decide))) {
    if (result && "error" in result) code = EXIT.failed;
    if (result) writeOut(jsonLine(result) + "\n");
  }
  return code;
}

async function decideRow({ number, text, tooLong }: Line, decide: Decide): Promise<JsonObject | undefined> {
  if (!tooLong && text.trim() === "") return undefined;
  const row = tryParseJson(text);
  const [id, state] = isObject(row) ? [idOf(row, text), row.state] : [];
  try {
    if (tooLong) throw new UserError(`the row is longer than the limit of ${sizeText(MAX_ROW_LENGTH)}`);
    if (!isObject(row)) throw new UserError("the row is no JSON object");
    if (typeof state !== "string" && !isObject(state) && !Array.isArray(state)) {
      throw new UserError(`the row needs a string, an object or a list in "state"`);
    }
    return { id, ...await decide(contentText(state)) };
  } catch (error) {
    return { id, error: `line ${number}: ${messageOf(error)}` };
  }
}
