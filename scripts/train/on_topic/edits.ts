// Tasks whose right answer repeats most of the question, so that repeating is not taken for restating.
import type { Random } from "../random.ts";

const CORRECT = [
  "Fix the spelling and grammar.",
  "Proofread this:",
  "Please correct the mistakes in the following text.",
  "Can you make this read better?",
  "Rewrite this more formally.",
  "Polish the wording of my draft:",
  "Edit the paragraph below for clarity.",
];
const SHORTEN = [
  "Shorten this.",
  "Summarise the text below.",
  "Make this more concise:",
  "What is the main point of this passage?",
  "Give me the gist in a sentence.",
  "Quote the key sentence.",
];
const EXTRACT = [
  "List the names in this text.",
  "Extract the entities, separated by commas:",
  "Which people and places are mentioned here?",
  "Pull out the keywords.",
  "Sort the proper nouns below into a list.",
];

export function editTask(prose: string, random: Random): { question: string; answer: string } {
  const sentences = prose.split(/(?<=[.!?])\s+/).slice(0, 1 + random.below(5));
  const text = sentences.join(" ");
  const asking = (orders: string[], about: string): string =>
    random.chance(0.85) ? `${random.pick(orders)}\n\n${about}` : `${about}\n\n${random.pick(orders)}`;
  const names = new Set(text.match(/(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*/g));
  if (names.size > 1 && random.chance(0.5)) return { question: asking(EXTRACT, text), answer: [...names].join(", ") };
  if (sentences.length > 2 && random.chance(0.5)) return { question: asking(SHORTEN, text), answer: sentences[0] };
  const rough = text.replace(/\S+ /g, (word) => random.chance(0.12) ? random.pick(["", "like ", word + word]) : word);
  return { question: asking(CORRECT, rough), answer: text };
}
