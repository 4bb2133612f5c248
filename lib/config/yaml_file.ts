// The only importer of yaml. Every complaint about a file names the file, the line and the key.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_YAML_ALIASES, MAX_YAML_BYTES, MAX_YAML_DEPTH, MAX_YAML_VALUES } from "../base/limits.ts";
import { readSmallText } from "../text/small_file.ts";
import { plainLine } from "../text/plain.ts";
import { describeProblem, type KeyPath, type Problem, validate, type z } from "./schema.ts";

export interface YamlFile {
  /** Before validation. An empty file is `{}`; top-level keys that begin with `x-`, a home for anchors, are left out. */
  value: unknown;
  /** Throws a UserError that lists what is wrong. */
  parse<Value>(schema: z.ZodType<Value>): Value;
  lineOf(path: KeyPath): number;
  /** For a fault that a schema cannot see. */
  errorAt(path: KeyPath, message: string): UserError;
}

const PROBLEMS_SHOWN = 5;

export async function readYamlFile(path: string): Promise<YamlFile> {
  return parseYaml(await readSmallText(path, MAX_YAML_BYTES), path);
}

/** `linesAbove` is for YAML inside another file, such as front matter. */
export function parseYaml(saved: string, name: string, linesAbove: number = 0): YamlFile {
  // The parser takes a lone carriage return for no line end, and a first-line comment would swallow the file.
  const text = saved.replace(/\r\n?/g, "\n");
  if (text.length > MAX_YAML_BYTES) throw new UserError(`${name}: more than ${MAX_YAML_BYTES} bytes of YAML`);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line) + linesAbove;
  const place = (offset: number): string => `${name}:${lineAt(offset)}`;
  let document: Document;
  let value: unknown;
  try {
    document = parseDocument(text, {
      lineCounter,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: "error",
    });
    const [fault] = document.errors;
    if (fault) throw new UserError(`${place(fault.pos[0])}: not valid YAML: ${syntaxHint(fault, text)}`);
    const misnamed = namingFault(document);
    if (misnamed) throw new UserError(`${place(misnamed.offset)}: not valid YAML: ${misnamed.hint}`);
    value = document.toJS({ maxAliasCount: MAX_YAML_ALIASES }) ?? {};
    checkSize(value);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${name}: ${plainLine(messageOf(error), 200)}`);
  }
  if (isMap(document.contents)) {
    value = Object.fromEntries(Object.entries(value as object).filter(([key]) => !key.startsWith("x-")));
  }

  const errorOf = (problems: Problem[]): UserError => {
    const placed = problems.map((problem) => ({ problem, offset: offsetOf(document, problem.path) }));
    // A mistyped key also leaves the right one missing, and the typo is the one to read first.
    const rank = ({ message }: Problem): number => message === "is required" ? 1 : 0;
    placed.sort((a, b) => rank(a.problem) - rank(b.problem) || a.offset - b.offset);
    const lines = placed.slice(0, PROBLEMS_SHOWN).map((it) => `${place(it.offset)}: ${describeProblem(it.problem)}`);
    if (placed.length > lines.length) lines.push(`and ${placed.length - lines.length} more`);
    return new UserError(lines.join("\n"));
  };
  return {
    value,
    lineOf: (path) => lineAt(offsetOf(document, path)),
    errorAt: (path, message) => errorOf([{ path, message }]),
    parse(schema) {
      const result = validate(schema, value);
      if (result.problems) throw errorOf(result.problems);
      return result.value;
    },
  };
}

const SYNTAX_HINTS: Record<string, string> = {
  MULTIPLE_DOCS: "the file holds several documents; remove the --- between them",
  TAB_AS_INDENT: "a tab indents this line; use spaces",
  BLOCK_AS_IMPLICIT_KEY: `check the indentation, and put quotes around a value that contains ": "`,
  RESOURCE_EXHAUSTION: `nested more than ${MAX_YAML_DEPTH} levels deep`,
};

function syntaxHint({ code, message }: { code: string; message: string }, text: string): string {
  if (/^ *\u00a0|:\u00a0/m.test(text)) return "the file has no-break spaces, as from a web page; type plain ones";
  return SYNTAX_HINTS[code] ?? plainLine(message, 160);
}

/** The parser's own search for repeated keys takes quadratic time, and it gives no line for an unknown alias. */
function namingFault(document: Document): { offset: number; hint: string } | undefined {
  const anchors = new Set<string | undefined>();
  let fault: { offset: number; hint: string } | undefined;
  visit(document, {
    Node(_, node, path) {
      // checkSize refuses what lies deeper. The path holds each mapping and its pair.
      if (path.length > 2 * MAX_YAML_DEPTH + 2) return visit.SKIP;
      anchors.add(node.anchor);
      if (isAlias(node) && !anchors.has(node.source)) {
        const anchor = plainLine(node.source, 40);
        const hint = `no anchor &${anchor} stands above; put quotes around a value that begins with *`;
        fault ??= { offset: node.range?.[0] ?? 0, hint };
      }
      const keys = new Set<unknown>();
      for (const key of isMap(node) ? node.items.map(({ key }) => key).filter(isScalar) : []) {
        if (keys.has(key.value)) fault ??= { offset: key.range?.[0] ?? 0, hint: "this key is given twice; keep one" };
        keys.add(key.value);
      }
    },
  });
  return fault;
}

/** Aliases share nodes, so a small file can stand for a huge or an endless value. */
function checkSize(root: unknown): void {
  let values = 0;
  const count = (value: unknown, depth: number): void => {
    if (depth > MAX_YAML_DEPTH) throw new Error(`nested more than ${MAX_YAML_DEPTH} levels deep, or an alias loops`);
    if (++values > MAX_YAML_VALUES) throw new Error(`more than ${MAX_YAML_VALUES} values once aliases are expanded`);
    if (typeof value === "object" && value !== null) Object.values(value).forEach((child) => count(child, depth + 1));
  };
  count(root, 0);
}

/** Where the deepest part of `path` that the file has begins. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const entry = entryOf(document, node, key);
    if (!entry) break;
    if (isNode(entry.key)) offset = entry.key.range?.[0] ?? offset;
    node = entry.value;
  }
  return offset;
}

function entryOf(document: Document, parent: unknown, key: PropertyKey): { key: unknown; value: unknown } | undefined {
  const node = isAlias(parent) ? parent.resolve(document) : parent;
  if (isSeq(node) && typeof key === "number") return { key: node.items[key], value: node.items[key] };
  if (!isMap(node)) return undefined;
  const named = (name: PropertyKey) => node.items.find((pair) => isScalar(pair.key) && pair.key.source === name);
  const merged = named("<<")?.value;
  const sources = isSeq(merged) ? merged.items : [merged];
  return named(key) ?? sources.map((source) => entryOf(document, source, key)).find(Boolean);
}
