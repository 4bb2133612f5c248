// Each part of the model is read on first use, and once: a clean page never pays for the encoder.
import { assetSize, readAsset } from "../base/assets.ts";
import type { Calibration } from "./calibration.ts";
import { Encoder, WIDTH } from "./encoder.ts";
import { type Layer, layerReader } from "./heads.ts";
import { GLANCES } from "./injection.ts";
import { Relevance } from "./relevance.ts";
import { Scanner } from "./scanner.ts";
import { Rarity } from "./terms.ts";
import { Tokenizer } from "./tokenizer.ts";
import { Vocabulary } from "./vocabulary.ts";

function fromAsset<Part>(name: string, make: (bytes: Uint8Array<ArrayBuffer>) => Part): () => Part {
  let part: Part | undefined;
  return () => {
    if (part) return part;
    const bytes = new Uint8Array(assetSize(name));
    readAsset(name, bytes);
    return part = make(bytes);
  };
}

export const loadScanner: () => Scanner = fromAsset("scanner.bin", (bytes) => new Scanner(new Int8Array(bytes.buffer)));

export const loadTriage: () => Int8Array = fromAsset("triage.bin", (bytes) => new Int8Array(bytes.buffer));

export const loadTokenizer: () => Tokenizer = fromAsset(
  "vocabulary.bin",
  (bytes) => new Tokenizer(new Vocabulary(bytes)),
);

export const loadEncoder: () => Encoder = fromAsset("kernel.wasm", (bytes) => new Encoder(bytes));

/** Injection, then success, nothing-found and error. */
export const loadClasses: () => Layer = fromAsset(
  "heads.bin",
  (bytes) => layerReader(new Float32Array(bytes.buffer))(WIDTH, 4),
);

/** An output for each glance. */
export const loadGlances: () => Layer = fromAsset(
  "glances.bin",
  (bytes) => layerReader(new Float32Array(bytes.buffer))(WIDTH, GLANCES),
);

export const loadRelevance: () => Relevance = fromAsset(
  "relevance.bin",
  (bytes) => new Relevance(new Float32Array(bytes.buffer)),
);

export const loadRarity: () => Rarity = fromAsset("rarity.bin", (bytes) => new Rarity(bytes));

export const loadCalibration: () => Calibration = fromAsset(
  "calibration.json",
  (bytes) => JSON.parse(new TextDecoder().decode(bytes)),
);
