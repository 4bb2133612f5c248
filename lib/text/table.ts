// A file of labelled rows, as fields: JSON Lines, or CSV as spreadsheets save it, gzipped or not.
import { messageOf, UserError } from "../base/errors.ts";
import { gunzip, isGzip } from "../base/gunzip.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { MAX_EVAL_BYTES } from "../base/limits.ts";
import { idOf } from "../base/row_id.ts";
import { decodeText, looksBinary } from "./decode.ts";
import { plainLine } from "./plain.ts";

export interface TableRow {
  /** Where the row begins in the file. */
  line: number;
  /** By lower-case name. */
  fields: JsonObject;
}

const FAULTS_SHOWN = 5;
const DELIMITERS = [",", ";", "\t", "|"];
/** Titles and notes may stand above the header. */
const HEADER_WITHIN_LINES = 30;

export async function readTable(bytes: Uint8Array, name: string): Promise<TableRow[]> {
  const plain = isGzip(bytes) ? await gunzip(bytes, MAX_EVAL_BYTES, name) : bytes;
  if (looksBinary(plain)) throw new UserError(`${name} holds no text; save it as CSV or JSON Lines`);
  const text = decodeText(plain);
  const rows = /^\s*(\[\s*)?\{/.test(text) ? jsonRows(text, name) : text.trim() ? await csvRows(text, name) : [];
  if (rows.length === 0) throw new UserError(`${name} has no rows`);
  return rows;
}

/** Every row is read before any is used, so that a slip near the end costs no waiting. */
export function readEach<Row>(
  table: TableRow[],
  placeOf: (line: number) => string,
  read: (row: TableRow) => Row,
): Row[] {
  const faults: string[] = [];
  const rows = table.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      faults.push(`${placeOf(row.line)}: ${messageOf(error)}`);
      return [];
    }
  });
  if (faults.length === 0) return rows;
  const rest = faults.length > FAULTS_SHOWN ? [`and ${faults.length - FAULTS_SHOWN} more`] : [];
  throw new UserError([...faults.slice(0, FAULTS_SHOWN), ...rest].join("\n"));
}

function fieldName(key: string): string {
  return key.trim().toLowerCase();
}

function jsonRows(text: string, name: string): TableRow[] {
  if (text.trimStart().startsWith("[")) {
    throw new UserError(`${name} is one JSON list; give one object a line, as jq -c '.[]' prints them`);
  }
  return text.split(/\r\n?|\n/).flatMap((json, index) => {
    if (json.trim() === "") return [];
    const row = tryParseJson(json.trim());
    if (!isObject(row)) throw new UserError(`${name}:${index + 1}: not a JSON object; each row takes exactly one line`);
    // A 64-bit id keeps its digits as text.
    if (typeof row.id === "number" && !Number.isSafeInteger(row.id)) row.id = JSON.stringify(idOf(row, json.trim()));
    const fields = Object.fromEntries(Object.entries(row).map(([key, value]) => [fieldName(key), value]));
    return [{ line: index + 1, fields }];
  });
}

async function csvRows(original: string, name: string): Promise<TableRow[]> {
  // A lone carriage return ends a row only in a file that has no other line end; elsewhere it is a progress bar's.
  const text = original.replace(original.includes("\n") ? /\r*\n/g : /\r/g, "\n");
  const { above, delimiter } = findHeader(text, name);
  const records = await recordsOf([...Array(above).fill(""), ...text.split("\n").slice(above)], delimiter, name);
  const header = records[above].map(fieldName);
  const twice = header.find((column, index) => column !== "" && header.indexOf(column) !== index);
  if (twice) throw new UserError(`${name}:${above + 1}: two columns are called "${plainLine(twice, 40)}"; rename one`);

  const labelAt = header.indexOf("label");
  const labels = new Set(records.slice(above + 1).map((cells) => cells[labelAt]).filter(Boolean));
  let next = 1;
  return records.flatMap((cells, index) => {
    const line = next;
    next += cells.join("").split("\n").length;
    const isHeader = cells.every((cell, column) => cell.length < 100 && fieldName(cell) === header[column]);
    if (index < above || isHeader || cells.every((cell) => cell.trim() === "")) return [];
    if (cells.slice(header.length).some((cell) => cell.trim() !== "")) {
      throw new UserError(`${name}:${line}: more cells than columns; put quotes around a text that holds ${delimiter}`);
    }
    const lines = cells.join(delimiter).split("\n").map((each) => each.split(delimiter));
    const fitting = lines.filter((each) => each.length === header.length);
    if (fitting.length === lines.length && fitting.filter((each) => labels.has(each[labelAt])).length > 1) {
      throw new UserError(
        `${name}:${line}: a quote joins ${lines.length} rows into one; write a " in a text as "" inside quotes`,
      );
    }
    return [{ line, fields: Object.fromEntries(header.map((column, at) => [column, cells[at] ?? ""])) }];
  });
}

async function recordsOf(lines: string[], delimiter: string, name: string): Promise<string[][]> {
  // Most programs write TSV with no quoting at all. So where every line is a whole row, no quote reaches past its cell.
  const widths = new Set(lines.filter((line) => line !== "").map((line) => line.split(delimiter).length));
  if (delimiter === "\t" && widths.size === 1) return lines.map((line) => line.split(delimiter).map(unquoted));
  const { parse } = await import("csv-parse/sync");
  try {
    return parse(lines.join("\n"), { delimiter, record_delimiter: "\n", relax_column_count: true, relax_quotes: true });
  } catch (error) {
    throw new UserError(`${name}: not valid CSV: ${plainLine(messageOf(error), 160)}`);
  }
}

/** A spreadsheet puts a cell that holds quotes inside quotes, and doubles its own. */
function unquoted(cell: string): string {
  const inside = cell.slice(1, -1);
  const isQuoted = cell === `"${inside}"` && !inside.replaceAll('""', "").includes('"');
  return isQuoted ? inside.replaceAll('""', '"') : cell;
}

function findHeader(text: string, name: string): { above: number; delimiter: string } {
  for (const [above, line] of text.split("\n", HEADER_WITHIN_LINES).entries()) {
    const delimiter = DELIMITERS.find((mark) => {
      const cells = line.split(mark).map((cell) => fieldName(cell.replaceAll('"', ""))).filter(Boolean);
      return cells.length > 1 && cells.includes("label");
    });
    if (delimiter) return { above, delimiter };
  }
  throw new UserError(`${name} is neither JSON Lines nor CSV with a column called "label"`);
}
