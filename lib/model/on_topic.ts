// How the on-topic question reads its two texts. Each is read alone, so training can hold one against many others.
import { withoutStyles } from "../text/terminal.ts";
import type { Knots } from "./calibration.ts";
import { gist } from "./gist.ts";
import { type Profile, profileOf } from "./overlap.ts";
import type { Rarity } from "./terms.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";
import { type EncoderInput, marked, OPENING, withoutFiller } from "./tokens.ts";

const TOKENS = { question: 62, answer: 78 };
/** In characters, of which a quarter is from the end. A huge text costs no more than a long one. */
const READ_AT_MOST = 24_000;
/** Fewer words may be just the subject's name. */
const SHORTEST_ECHO = 4;
/** The folders before a path's last two parts: every text of one project has them. */
const LEADING_FOLDERS = /(?<![\w.@/~-])~?\/(?:[\w.@-]{1,60}\/){2,20}(?=[\w.@-]{1,60}\/)/g;

export interface OnTopicCalibration {
  knots: Knots;
  /** Added to the log-odds of a non-answer, which in real sessions is the usual fault. */
  noAnswerShift: number;
  /** From this lexical score on, an answer is on topic without a pass through the encoder. */
  plainFrom: number;
}

export interface Reading {
  profile: Profile;
  /** Made on demand, since the profiles often settle the matter. */
  input(): EncoderInput;
}

export class Reader {
  constructor(private readonly tokenizer: () => Tokenizer, private readonly rarity: Rarity) {}

  question(question: string): Reading {
    return this.read(plain(question), "question");
  }

  answer(answer: string, question: string): Reading {
    return this.read(withoutEcho(plain(answer), plain(question)), "answer");
  }

  private read(text: string, role: keyof typeof TOKENS): Reading {
    const profile = profileOf(text, this.rarity);
    const input = (): EncoderInput => {
      const withoutMarkup = text.replace(/\*\*|^#+ |`/gm, "");
      return marked([
        role === "question" ? OPENING.sentence : OPENING.answer,
        ...gist(this.tokenizer(), withoutMarkup, profile.words, TOKENS[role]),
        SEPARATOR,
      ], 0);
    };
    return { profile, input };
  }
}

function plain(text: string): string {
  const fromEnd = READ_AT_MOST / 4;
  const ends = text.length > READ_AT_MOST ? `${text.slice(0, READ_AT_MOST - fromEnd)}\n${text.slice(-fromEnd)}` : text;
  return withoutFiller(withoutStyles(ends).replace(LEADING_FOLDERS, ""));
}

/** A quotation of the whole question says nothing, yet would look like the closest match. */
function withoutEcho(answer: string, question: string): string {
  const echo = question.trim().replace(/[?.!]$/, "");
  const start = echo.split(/\s+/).length < SHORTEST_ECHO ? -1 : answer.toLowerCase().indexOf(echo.toLowerCase());
  const rest = answer.slice(start + echo.length);
  // Where the sentence goes on, the words are part of the answer.
  return start < 0 || /^[ ,]{0,2}[\p{L}\d]/u.test(rest) ? answer : answer.slice(0, start) + rest.replace(/^[?.!]/, "");
}
