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
