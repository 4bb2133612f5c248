// Places the on-topic check's threshold, and the lexical score that spares the encoder, on the choose split.
import { onTopic } from "../../../hooks/on_topic.ts";
import { Model } from "../../../lib/model/model.ts";
import type { OnTopicCalibration } from "../../../lib/model/on_topic.ts";
import { fitOdds } from "../../../lib/model/relevance.ts";
import { knots, rawAtRate } from "../curve.ts";
import { isAnswered, type OnTopicRow } from "./sources.ts";

const NO_ANSWER_SHIFT = 2;
/** The threshold lies where both hold. */
const FALSE_ALARMS: Record<string, number> = { briefs: 0.025, questions: 0.035 };
/** About this share of real reports are no answer. The off-topic rows are weighted down to it. */
const NATURAL_SHARE = 0.02;
/** The share of off-topic rows that the first stage may pass without the encoder. */
const PASSED_UNREAD = 0.01;

export function calibrateOnTopic(sets: Record<string, OnTopicRow[]>): OnTopicCalibration {
  const model = new Model();
  const scored = Object.entries(sets).flatMap(([set, rows]) =>
    rows.map((row) => {
      const { lexical, faults } = model.rawOnTopic(row.question, row.answer);
      const isTrue = isAnswered(row);
      return {
        set,
        lexical,
        raw: fitOdds(faults(), NO_ANSWER_SHIFT),
        isTrue,
        weight: isTrue ? 1 : NATURAL_SHARE,
      };
    })
  );
  const lowestAllowed = ([name, rate]: [string, number]): number =>
    -rawAtRate(scored.filter(({ set, isTrue }) => isTrue && set === name).map(({ raw }) => -raw), rate);
  const alarm = Math.min(...Object.entries(FALSE_ALARMS).map(lowestAllowed));
  const plainFrom = rawAtRate(scored.filter(({ isTrue }) => !isTrue).map(({ lexical }) => lexical), PASSED_UNREAD);
  return {
    knots: knots(scored, onTopic.threshold, alarm),
    noAnswerShift: NO_ANSWER_SHIFT,
    plainFrom: Number(plainFrom.toFixed(2)),
  };
}
