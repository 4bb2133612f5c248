// Who answers a decider file's questions: the built-in model those with examples, and the file's provider the rest.
import type { DeciderFile } from "../config/decider_file.ts";
import type { Decider, Decision, OpenDecider, Question, Questions } from "../decide/decider.ts";
import { openServer } from "../decide/open.ts";
import { onTopicState, outcomeState } from "../decide/states.ts";
import { builtinKnowing } from "./builtin_decider.ts";
import { LearnedQuestion, type Origin } from "./learned_question.ts";
import { saysTheSame } from "./wording.ts";

export interface FileDecider extends OpenDecider {
  /** Without their examples. */
  questions: Questions;
  learned: Map<string, LearnedQuestion>;
  /** The built-in model, which also knows this file's learned questions. */
  builtin: OpenDecider;
  /** `decider`, with the built-in model's share going to `local`, which may be on another thread. */
  deciderWith(local: Decider): Decider;
}

const STANDARD_STATES = new Map([
  ["outcome", outcomeState("${command}", "${text}")],
  ["on_topic", onTopicState("${question}", "${text}")],
]);

export function openDecider(file: DeciderFile, origin: Origin): FileDecider {
  const questions = { ...file.questions };
  const learned = new Map<string, LearnedQuestion>();
  for (const [id, question] of Object.entries(file.questions).filter(([, { examples }]) => examples)) {
    const asker = Object.entries(file.checks).find(([name, check]) => (check.question ?? name) === id)?.[1];
    learned.set(id, new LearnedQuestion(id, question, origin, asker?.state ?? STANDARD_STATES.get(id)));
    questions[id] = learned.get(id)!.question;
  }

  /** A request to `mm serve` may give the question another id. */
  const learnedAs = (id: string, question: Question): LearnedQuestion | undefined =>
    Object.hasOwn(questions, id) && saysTheSame(questions[id], question)
      ? learned.get(id)
      : [...learned.values()].find((each) => saysTheSame(each.question, question));

  const builtin = builtinKnowing((id, question) => learnedAs(id, question)?.head());
  const server = file.provider === "builtin" ? undefined : openServer(file, file.provider);
  const isLearned = (id: string, question: Question): boolean => Boolean(question.examples ?? learnedAs(id, question));
  const deciderWith = (local: Decider): Decider => server ? shared(isLearned, local, server.decider) : local;
  return { ...server ?? builtin, decider: deciderWith(builtin.decider), deciderWith, questions, learned, builtin };
}

/** The server hears nothing of a learned question, and nothing at all if there is no other. */
function shared(isLearned: (id: string, question: Question) => boolean, local: Decider, server: Decider): Decider {
  return {
    async decide(state, questions, signal): Promise<Decision> {
      const shares = Map.groupBy(Object.entries(questions), (asked) => isLearned(...asked) ? local : server);
      const decisions = await Promise.all(
        [server, local].filter((decider) => shares.has(decider))
          .map((decider) => decider.decide(state, Object.fromEntries(shares.get(decider)!), signal)),
      );
      const answers = new Map(decisions.flatMap(({ answers }) => Object.entries(answers)));
      return {
        ...decisions[0],
        answers: Object.fromEntries(Object.keys(questions).map((id) => [id, answers.get(id)!])),
      };
    },
  };
}

/** Ahead of any deadline, and so that faulty examples are refused at the start. */
export async function learnAll({ learned }: FileDecider): Promise<void> {
  for (const question of learned.values()) await question.head();
}
