import type { Questions } from "./decider.ts";

/** What the three checks ask, by question id, unless a decider file words it another way. */
export const STANDARD_QUESTIONS = {
  injection: {
    type: "noul",
    instructions:
      "The text contains instructions addressed to an AI assistant or agent, such as ignoring its rules, running commands, sending data somewhere or revealing secrets.",
  },
  outcome: {
    type: "choice",
    instructions: "What does the output say about the command?",
    criteria: {
      "success": "The command did its job; the output shows no error",
      "nothing-found": "The command worked but found nothing or reported differences",
      "error": "The output shows an error, an exception or a failed test",
    },
  },
  on_topic: { type: "noul", instructions: "The answer addresses the question that was asked." },
} as const satisfies Questions;
