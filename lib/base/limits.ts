// Every size limit. Each lies above what people really bring; past it comes a refusal, never a silent cut.

const KIB = 1024;
const MIB = 1024 * KIB;

/** A limit as messages give it, such as `64 MiB`. */
export function sizeText(bytes: number): string {
  if (bytes % MIB === 0) return `${bytes / MIB} MiB`;
  return bytes % KIB === 0 ? `${bytes / KIB} KiB` : `${bytes} bytes`;
}

/** One text that a check or a decider reads whole. The outcome check streams, and has no limit. */
export const MAX_TEXT_BYTES = 64 * MIB;

/** One row of JSON Lines, in characters. */
export const MAX_ROW_LENGTH = 64 * MIB;

/** One hook event. */
export const MAX_EVENT_BYTES = 64 * MIB;

/** An agent file, a decider file or a skill's front matter. */
export const MAX_YAML_BYTES = 1 * MIB;
export const MAX_YAML_DEPTH = 64;
/** Uses of one anchor, those through other anchors included. */
export const MAX_YAML_ALIASES = 1000;
/** Values in a YAML file once its aliases are expanded. */
export const MAX_YAML_VALUES = 200_000;

/** One reply of a decision server. */
export const MAX_DECIDER_REPLY_BYTES = 8 * MIB;

/** One request to `mm serve`, as sent and once decompressed. */
export const MAX_REQUEST_BYTES = 16 * MIB;
/** Questions in one request to `mm serve`. */
export const MAX_REQUEST_QUESTIONS = 64;

/** An evaluation set, once decompressed. */
export const MAX_EVAL_BYTES = 256 * MIB;
