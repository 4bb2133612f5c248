// POST /v1/decisions, in OpenAI's shape.
import { isObject, type JsonObject } from "../base/json.ts";
import { accountOf, answerOf, contentText, instructionsOf, noAnswer } from "./answers.ts";
import type { Answer, Decider, Question } from "./decider.ts";
import { post, type Server } from "./post.ts";

const TYPES = { noul: "predicate", choice: "choice", score: "score" } as const;

export function decisionsDecider(server: Server): Decider {
  return {
    async decide(state, questions, signal) {
      const asked = Object.entries(questions);
      const body = { model: server.model, input: state, questions: asked.map(onTheWire) };
      const reply = await post(server, "decisions", body, signal);
      const given = objectsIn(reply.answers);
      const answers = asked.map(([id, question], index) => {
        const unnamed = given[index]?.name ? undefined : given[index];
        return [id, readAnswer(id, question, given.find((answer) => answer.name === id) ?? unnamed)];
      });
      const { model, usage } = accountOf(reply, server.model);
      return { model, answers: Object.fromEntries(answers), usage };
    },
  };
}

function onTheWire([name, question]: [string, Question]): JsonObject {
  const common = { type: TYPES[question.type], name, instructions: instructionsOf(question) };
  if (question.type === "noul") return common;
  if (question.type === "score") {
    return { ...common, levels: question.criteria.map((level) => ({ label: contentText(level) })) };
  }
  const options = Object.entries(question.criteria);
  return {
    ...common,
    choices: options.map(([value, about]) => ({ value, description: contentText(about) || undefined })),
  };
}

function readAnswer(id: string, question: Question, given: JsonObject | undefined): Answer {
  if (!given) throw noAnswer(id, "the reply has none");
  if (given.type === "refusal") throw noAnswer(id, "the model refused to answer");
  if (given.type !== TYPES[question.type]) throw noAnswer(id, `it is not of type ${TYPES[question.type]}`);
  if (question.type === "noul") return answerOf(id, question, { true: given.probability });
  const pairs = objectsIn(given.probabilities).map(({ value, probability }) => [String(value), probability]);
  return answerOf(id, question, Object.fromEntries(pairs));
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.map((item) => isObject(item) ? item : {}) : [];
}
