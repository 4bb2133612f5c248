// Who answers a check's question: the built-in model by a typed call, or any decider by a state. Chosen once, at opening.
import type { Check } from "../../hooks/check.ts";
import type { Answer, OpenDecider } from "../decide/decider.ts";
import { cutting } from "../decide/fit.ts";
import type { Model } from "../model/model.ts";

export interface Judge {
  /** How many parts are asked about at one time. */
  atOnce: number;
  /** The most passages of one text that are judged. */
  mostPassages: number;
  answer(part: unknown, model: Model, signal: AbortSignal): Answer | Promise<Answer>;
  narrowed?: Check["narrowed"];
  inTime: OpenDecider["inTime"];
}

/** A check joined to its judge and threshold. */
export interface OpenCheck {
  check: Check;
  threshold: number;
  judge: Judge;
  /** Why it cannot run, such as a bad threshold variable or faulty examples. The checks beside it still do. */
  fault?: string;
}

/** The built-in model cannot be interrupted, so it has no deadline. */
export const withoutDeadline: OpenDecider["inTime"] = (signal, work) => work(signal);

export function localJudge(check: Check): Judge {
  return {
    atOnce: 1,
    // Few enough for a hook to answer before its host gives up on it.
    mostPassages: 200,
    answer: (part, model) => check.local!(part, model),
    narrowed: check.narrowed,
    inTime: withoutDeadline,
  };
}

export function askingJudge(check: Check, { decider, inTime }: OpenDecider): Judge {
  const { questionId: id, question } = check;
  const fitted = check.shorter ? decider : cutting(decider);
  return {
    atOnce: 4,
    mostPassages: 10,
    answer: async (part, _, signal) => (await fitted.decide(check.state(part), { [id]: question }, signal)).answers[id],
    inTime,
  };
}
