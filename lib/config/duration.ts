export const DURATION_HINT = "must be a time above 0 and up to 24 days, such as 20, 20s, 500ms or 1m30s";

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const BARE_SECONDS = /^\d+(\.\d+)?$/;
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h) ?/gy;
// A timer set to more than this fires at once.
const LONGEST = 2 ** 31 - 1;

/** Milliseconds, or undefined where the value is no usable duration. A bare number counts seconds. */
export function parseDuration(value: unknown): number | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const given = String(value).trim().toLowerCase();
  const text = BARE_SECONDS.test(given) ? `${given}s` : given;
  const parts = [...text.matchAll(PART)];
  if (parts.map((part) => part[0]).join("") !== text) return undefined;
  const total = Math.round(parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit], 0));
  return total > 0 && total <= LONGEST ? total : undefined;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds}ms` : `${milliseconds / 1000}s`;
}
