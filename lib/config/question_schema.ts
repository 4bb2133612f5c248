// System One's questions, as a decider file and a request to `mm serve` both give them.
import type { Content, Question, Questions } from "../decide/decider.ts";
import { z } from "./schema.ts";

export const contentSchema: z.ZodType<Content> = z.union([
  z.string(),
  z.record(z.string(), z.unknown()),
  z.array(z.unknown()),
]);

const optionalContent = contentSchema.nullish();

const noul = z.strictObject({
  type: z.literal("noul"),
  instructions: optionalContent,
  criteria: z.strictObject({ true: optionalContent, false: optionalContent }).nullish(),
}).refine(({ instructions, criteria }) => Boolean(instructions || criteria?.true || criteria?.false), {
  path: ["instructions"],
  message: "is required",
});

const choice = z.strictObject({
  type: z.literal("choice"),
  instructions: optionalContent,
  criteria: z.record(z.string(), contentSchema.nullable())
    .refine((options) => Object.keys(options).length >= 2, "needs at least two options"),
});

const score = z.strictObject({
  type: z.literal("score"),
  instructions: optionalContent,
  criteria: z.array(contentSchema).min(2, "needs at least two levels").max(10, "takes ten levels at most"),
});

const questionSchema: z.ZodType<Question> = z.discriminatedUnion("type", [noul, choice, score]);

export const questionsSchema: z.ZodType<Questions> = z.record(z.string().min(1), questionSchema);
