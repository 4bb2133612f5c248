// What each check gives to training. prepare.ts, calibrate.ts and report.ts know the checks only by this.
import type { EncoderInput } from "../../lib/model/tokens.ts";
import type { Tokenizer } from "../../lib/model/tokenizer.ts";
import type { Random } from "./random.ts";
import type { HeldOut } from "./split.ts";

export interface Setting {
  /** The folder of public data. */
  data: string;
  /** The run's own folder. */
  work: string;
}

export interface Example {
  label: number;
  texts: EncoderInput[];
  /** How much it counts in the loss; 1 if absent. */
  weight?: number;
}

/** For on-topic: texts that are encoded once, and pairs of them by their places. */
export interface Round {
  texts: EncoderInput[];
  pairs: { question: number; answer: number; label: number; weight: number; figures: number[] }[];
}

/** As `mm eval` takes it, but the label of a real call that has not been read is null. */
export interface Row {
  label: string | null;
  id?: string;
}

type Awaitable<Value> = Value | Promise<Value>;

export interface Recipe {
  /** Trains the check's first stage into WORK/assets, and gives about `tokens` tokens of examples for the encoder. */
  prepare(setting: Setting, tokenizer: Tokenizer, tokens: number, random: Random): Awaitable<(Example | Round)[]>;
  /** Evaluation rows, by the name of their set. */
  rows(setting: Setting, split: HeldOut): Awaitable<Record<string, Row[]>>;
  /** The check's part of calibration.json, for the weights in lib/model/assets. */
  calibrate(setting: Setting): Awaitable<object>;
}

/** Each check's folder has a recipe.ts. */
export async function recipeOf(check: string): Promise<Recipe> {
  return (await import(`./${check.replace("-", "_")}/recipe.ts`)).recipe;
}
