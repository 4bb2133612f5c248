// POST /v1/systemone, as TypeSafe, OpenRouter, Ollama, llama.cpp, vLLM, SGLang and `mm serve` answer it.
import { isObject } from "../base/json.ts";
import { accountOf, answerOf, instructionsOf, noAnswer } from "./answers.ts";
import type { Answer, Decider, Question } from "./decider.ts";
import { post, type Server } from "./post.ts";

export function systemOneDecider(server: Server): Decider {
  return {
    async decide(state, questions, signal) {
      const asked = Object.entries(questions);
      const body = { model: server.model, state, questions: Object.fromEntries(asked.map(onTheWire)) };
      const reply = await post(server, "systemone", body, signal);
      const given = isObject(reply.answers) ? reply.answers : {};
      const { model, usage } = accountOf(reply, server.model);
      const answers = Object.fromEntries(asked.map(([id, question]) => [id, readAnswer(id, question, given[id])]));
      return { model, answers, usage };
    },
  };
}

/** Ollama and llama.cpp require instructions, and Ollama refuses a `null` where a key may be left out. */
function onTheWire([id, question]: [string, Question]): [string, unknown] {
  const { type, instructions, criteria } = question;
  return [id, { type, instructions: instructions || instructionsOf(question), criteria: criteria ?? undefined }];
}

function readAnswer(id: string, question: Question, given: unknown): Answer {
  if (!isObject(given)) throw noAnswer(id, "the reply has none");
  if ((given.type ?? question.type) !== question.type) throw noAnswer(id, `it is not of type ${question.type}`);
  return answerOf(id, question, question.type === "noul" ? { true: given.noul } : given.probabilities);
}
