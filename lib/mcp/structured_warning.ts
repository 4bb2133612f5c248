// Some clients show a model only `structuredContent`, and refuse a result that breaks the tool's output schema.
import { isObject, type JsonObject } from "../base/json.ts";
import { isExactNumber } from "./messages.ts";

const WARNING_KEY = "mm_warning";
const STRINGS_TRIED = 8;

/** What the client holds a result against. Undefined where the tool's definition never came by. */
export type OutputRule = { schema: unknown } | undefined;

type Holder = Record<string, unknown>;

/**
 * Puts the warning into `result.structuredContent`: as a key of its own, or else at the head of a string, if possible
 * the one that holds `excerpt`. False where the schema allows neither.
 */
export async function warnInStructure(
  result: JsonObject,
  warning: string,
  excerpt: string,
  rule: OutputRule,
): Promise<boolean> {
  const fits = await validatorOf(rule?.schema);
  const original = result.structuredContent;
  if (rule && isObject(original) && !isExactNumber(original) && !(WARNING_KEY in original)) {
    result.structuredContent = { [WARNING_KEY]: warning, ...original };
    if (fits(result.structuredContent)) return true;
    result.structuredContent = original;
  }
  const opening = excerpt.slice(0, 20);
  const strings = [...stringsAt(result, "structuredContent")].sort((a, b) =>
    Number(b.text.includes(opening)) - Number(a.text.includes(opening)) || b.text.length - a.text.length
  );
  for (const { holder, key, text } of strings.slice(0, STRINGS_TRIED)) {
    holder[key] = `${warning}\n\n${text}`;
    if (fits(result.structuredContent)) return true;
    holder[key] = text;
  }
  return false;
}

function* stringsAt(holder: Holder, key: string): Generator<{ holder: Holder; key: string; text: string }> {
  const value = holder[key];
  if (typeof value === "string") yield { holder, key, text: value };
  if (typeof value !== "object" || value === null || isExactNumber(value)) return;
  for (const inner of Object.keys(value)) yield* stringsAt(value as Holder, inner);
}

async function validatorOf(schema: unknown): Promise<(value: unknown) => boolean> {
  if (!isObject(schema)) return () => true;
  const { CfWorkerJsonSchemaValidator } = await import("@modelcontextprotocol/client/validators/cf-worker");
  const asClientReads = (value: unknown): JsonObject => JSON.parse(JSON.stringify(value));
  return (value) => {
    try {
      return new CfWorkerJsonSchemaValidator().getValidator(asClientReads(schema))(asClientReads(value)).valid;
    } catch {
      return false;
    }
  };
}
