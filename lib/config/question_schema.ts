// System One's questions, as a decider file and a request to `mm serve` both give them.
import { dirname, isAbsolute, join } from "node:path";
import { isObject } from "../base/json.ts";
import { MAX_REQUEST_EXAMPLES } from "../base/limits.ts";
import type { Content, Examples, Questions } from "../decide/decider.ts";
import { z } from "./schema.ts";

export const contentSchema: z.ZodType<Content> = z.union([
  z.string(),
  z.record(z.string(), z.unknown()),
  z.array(z.unknown()),
]);

const optionalContent = contentSchema.nullish();

const exampleRows = z.array(z.record(z.string(), z.unknown()));

function questionsWith(examples: z.ZodType<Examples>): z.ZodType<Questions> {
  const common = { instructions: optionalContent, examples: examples.optional() };
  const noul = z.strictObject({
    type: z.literal("noul"),
    ...common,
    criteria: z.strictObject({ true: optionalContent, false: optionalContent }).nullish(),
  }).refine(({ instructions, criteria }) => Boolean(instructions || criteria?.true || criteria?.false), {
    path: ["instructions"],
    message: "is required",
  });

  const choice = z.strictObject({
    type: z.literal("choice"),
    ...common,
    criteria: z.record(z.string(), contentSchema.nullable())
      .refine((options) => Object.keys(options).length >= 2, "needs at least two options"),
  });

  const score = z.strictObject({
    type: z.literal("score"),
    ...common,
    criteria: z.array(contentSchema).min(2, "needs at least two levels").max(10, "takes ten levels at most"),
  });

  return z.record(z.string().min(1), z.discriminatedUnion("type", [noul, choice, score]));
}

export const fileQuestionsSchema = (): z.ZodType<Questions> =>
  questionsWith(
    z.custom(
      (value) => Array.isArray(value) || (value && typeof value === "string"),
      "must name a file, or list {text, label}",
    )
      .pipe(z.union([z.string(), exampleRows])),
  );

export const requestQuestionsSchema = (): z.ZodType<Questions> =>
  questionsWith(
    z.custom(Array.isArray, "must be a list of {text, label}; a request cannot name a file")
      .pipe(
        exampleRows.max(MAX_REQUEST_EXAMPLES, `takes ${MAX_REQUEST_EXAMPLES} at most; put more in the served file`),
      ),
  );

export function examplesPath(deciderPath: string, examples: string): string {
  return isAbsolute(examples) ? examples : join(dirname(deciderPath), examples);
}

/** Those that a decider file names, even if it has faults. */
export function examplesPaths(deciderPath: string, file: unknown): string[] {
  const questions = isObject(file) && isObject(file.decision) ? file.decision.questions : undefined;
  return Object.values(questions ?? {}).flatMap((question) =>
    isObject(question) && typeof question.examples === "string" ? examplesPath(deciderPath, question.examples) : []
  );
}
