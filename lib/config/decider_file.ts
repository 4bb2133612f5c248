// The decider file: which model answers, the questions, and checks of the user's own.
import { isObject } from "../base/json.ts";
import { nearestWord } from "../base/suggest.ts";
import type { Question } from "../decide/decider.ts";
import { fileQuestionsSchema } from "./question_schema.ts";
import { durationSchema, type Problem, z } from "./schema.ts";
import type { YamlFile } from "./yaml_file.ts";

const PROBABILITY = "must be a number from 0 to 1";
const probability = z.number().min(0, PROBABILITY).max(1, PROBABILITY);
const oneOrMore = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => Array.isArray(value) ? value : [value], z.array(item).min(1, "must not be empty"));

const template = (names: string[]): z.ZodType<string> =>
  z.string().min(1, "must not be empty").refine(
    (text) => [...text.matchAll(/\$\{([^}]*)\}/g)].every(([, name]) => names.includes(name)),
    `can only fill in ${names.map((name) => `\${${name}}`).join(", ")}`,
  );

const ownCheckSchema = z.strictObject({
  question: z.string().optional(),
  state: template(["text", "command", "question"]).default("${text}"),
  part: z.enum(["all", "start", "end"]).default("all"),
  after: oneOrMore(z.enum(["read", "shell", "ask", "other"])).optional(),
  flagWhen: z.strictObject({
    atLeast: probability.optional(),
    below: probability.optional(),
    choice: oneOrMore(z.coerce.string()).optional(),
    level: z.int().min(1, "must be 1 or more").optional(),
  }).refine((rule) => (rule.atLeast === undefined) !== (rule.below === undefined), "needs either atLeast or below"),
  warning: template(["source"]),
});

const baseUrl = z.string().refine((text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return /^https?:$/.test(url?.protocol ?? "") && !(url?.username || url?.password || url?.search || url?.hash);
}, "must be a plain address such as http://localhost:8080/v1; a key goes in the variable that apiKeyEnv names");

const absent = z.unknown().refine(
  (value) => !value || (typeof value === "object" && Object.keys(value).length === 0),
  "a decider only answers questions and has no tools, hooks, agents or MCP servers; move this key to the agent file",
).optional();

/** These may stand at the top of the file or under `decision:`. */
const serverKeys = {
  provider: z.enum(["builtin", "systemone", "decisions", "logprobs"]).optional(),
  model: z.string().optional(),
  baseUrl: baseUrl.optional(),
  apiKeyEnv: z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, not a key").optional(),
  timeout: durationSchema.optional(),
  request: z.record(z.string(), z.unknown()).optional(),
  chat_template_kwargs: z.record(z.string(), z.unknown()).optional(),
};

const deciderFileSchema = z.strictObject({
  ...serverKeys,
  decision: z.strictObject({ ...serverKeys, questions: fileQuestionsSchema().nullish() }).nullish(),
  checks: z.record(z.string().regex(/^[A-Za-z][\w-]*$/, "a name takes letters, digits, - and _"), ownCheckSchema)
    .nullish(),
  // A decider file often starts as a copy of an agent file. It never loads skills and runs no hooks.
  skillsDir: z.string().nullish(),
  displayHooks: z.boolean().optional(),
  tools: absent,
  hooks: absent,
  agents: absent,
  mcpServers: absent,
}).transform(({ decision, checks, ...top }, context) => {
  for (const key of Object.keys(decision ?? {}).filter((key) => key in top)) {
    context.addIssue({ code: "custom", path: ["decision", key], message: "is also at the top of the file; keep one" });
  }
  const file = { ...top, ...decision };
  const provider = file.provider ?? (file.baseUrl ? "systemone" as const : "builtin" as const);
  return { ...file, provider, questions: file.questions ?? {}, checks: checks ?? {} };
});

export type DeciderFile = z.infer<typeof deciderFileSchema>;
export type OwnCheckConfig = z.infer<typeof ownCheckSchema>;

/** `reserved` holds the names that a check of the user's own cannot take. */
export function parseDeciderFile(yaml: YamlFile, reserved: readonly string[] = []): DeciderFile {
  const top = isObject(yaml.value) ? yaml.value : {};
  if ("questions" in top) throw yaml.errorAt(["questions"], `belongs one level down, under "decision:"`);
  if (isObject(top.decision) && "checks" in top.decision) {
    throw yaml.errorAt(["decision", "checks"], "belongs at the top of the file");
  }
  const file = yaml.parse(deciderFileSchema);
  const problem = serverProblem(file) ?? ownCheckProblem(file, reserved);
  if (!problem) return file;
  throw yaml.errorAt(problem.path[0] in top ? problem.path : ["decision", ...problem.path], problem.message);
}

function serverProblem(file: DeciderFile): Problem | undefined {
  if (file.provider === "logprobs" && !file.baseUrl) {
    return { path: ["provider"], message: "logprobs needs baseUrl, such as http://localhost:8080/v1" };
  }
  if (file.provider !== "builtin") return undefined;
  // Answering with the built-in model would pass for the model that the file asks for.
  if (file.model && !/^(builtin|mm)\b/.test(file.model)) {
    return {
      path: ["model"],
      message: "names a model but no server; add baseUrl, or remove it for the built-in model",
    };
  }
  if (file.baseUrl) return { path: ["baseUrl"], message: "the builtin provider asks no server; remove one of the two" };
}

function ownCheckProblem({ checks, questions }: DeciderFile, reserved: readonly string[]): Problem | undefined {
  for (const [name, { question: id = name, flagWhen }] of Object.entries(checks)) {
    const path = ["checks", name];
    if (reserved.includes(name)) {
      return { path, message: "is a standard check; pick another name, or reword it under decision.questions" };
    }
    if (!Object.hasOwn(questions, id)) {
      const guess = nearestWord(id, Object.keys(questions));
      const message = `decision.questions has no "${id}"${guess ? `; did you mean "${guess}"?` : ""}`;
      return { path: [...path, "question"], message };
    }
    const message = ruleProblem(flagWhen, questions[id]);
    if (message) return { path: [...path, "flagWhen"], message };
  }
}

function ruleProblem({ choice, level }: OwnCheckConfig["flagWhen"], question: Question): string | undefined {
  if (choice && question.type !== "choice") return "choice is for a question of type choice";
  if (level && question.type !== "score") return "level is for a question of type score";
  if (question.type === "choice" && !choice?.every((option) => Object.hasOwn(question.criteria, option))) {
    return `needs choice: one or more of ${Object.keys(question.criteria).join(", ")}`;
  }
  if (question.type === "score" && !(level && level < question.criteria.length)) {
    return `needs level: the lowest level that counts, from 1 to ${question.criteria.length - 1}`;
  }
}
