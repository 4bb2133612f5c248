// The only importer of zod, and the place where its complaints become sentences.
import { z } from "zod";
import { isObject } from "../base/json.ts";
import { nearestWord } from "../base/suggest.ts";
import { plainLine } from "../text/plain.ts";
import { DURATION_HINT, parseDuration } from "./duration.ts";

export { z };

export type KeyPath = readonly PropertyKey[];

export interface Problem {
  path: KeyPath;
  message: string;
}

export type Validated<Value> = { value: Value; problems?: undefined } | { problems: Problem[] };

/** `20`, `20s` or `1m30s`, as milliseconds. */
export const durationSchema: z.ZodType<number> = z.unknown().transform((value, context) => {
  const milliseconds = parseDuration(value);
  if (milliseconds === undefined) context.addIssue({ code: "custom", message: DURATION_HINT });
  return milliseconds ?? z.NEVER;
});

/** Messages never repeat a value, which might be a key. A `z.strictObject` suggests the nearest valid key. */
export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Validated<Value> {
  const result = schema.safeParse(input, { error: wording });
  return result.success ? { value: result.data } : { problems: problemsOf(result.error.issues, []) };
}

/** Such as `hooks.postToolCall[0].matcher: is required`. */
export function describeProblem({ path, message }: Problem): string {
  const keys = path.map((key) => typeof key === "number" ? `[${key}]` : `.${plainLine(String(key), 60)}`);
  return path.length === 0 ? message : `${keys.join("").replace(/^\./, "")}: ${message}`;
}

const KINDS: Record<string, string> = {
  object: "a mapping of keys to values",
  record: "a mapping of keys to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

function kindOf(value: unknown): string {
  return value === null ? "empty" : KINDS[Array.isArray(value) ? "array" : typeof value] ?? typeof value;
}

function oneOf(valid: readonly unknown[], given: unknown): string {
  const words = valid.filter((word) => word !== undefined).map(String);
  const guess = typeof given === "string" ? nearestWord(given, words) : undefined;
  return `must be one of ${words.join(", ")}${guess ? `; did you mean "${guess}"?` : ""}`;
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${KINDS[issue.expected] ?? issue.expected}, but is ${kindOf(issue.input)}`;
    case "invalid_value":
      return oneOf(issue.values, issue.input);
    case "invalid_union": {
      const { discriminator, options, input } = issue as {
        discriminator?: string;
        options?: unknown[];
        input: unknown;
      };
      return discriminator && options && isObject(input) ? oneOf(options, input[discriminator]) : undefined;
    }
    case "unrecognized_keys": {
      const valid = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      // One line a key: problemsOf pairs them up again.
      return issue.keys.map((key) => {
        const guess = nearestWord(key, valid);
        return guess ? `unknown key; did you mean "${guess}"?` : `unknown key; the keys here are ${valid.join(", ")}`;
      }).join("\n");
    }
  }
}

function problemsOf(issues: readonly z.core.$ZodIssue[], base: KeyPath): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const path = [...base, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      const messages = issue.message.split("\n");
      return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? issue.message }));
    }
    if (issue.code === "invalid_key") return problemsOf(issue.issues, path);
    if (issue.code === "invalid_union" && issue.errors.length > 0) return problemsOf(closestBranch(issue.errors), path);
    return [{ path, message: issue.message }];
  });
}

/** The alternative that the author most likely meant: one of the right kind, with the fewest faults. */
function closestBranch(branches: z.core.$ZodIssue[][]): z.core.$ZodIssue[] {
  const distance = (issues: z.core.$ZodIssue[]): number =>
    issues.some((issue) => issue.code === "invalid_type" && issue.path.length === 0) ? Infinity : issues.length;
  return branches.reduce((best, branch) => distance(branch) < distance(best) ? branch : best);
}
