export function ascending(values: readonly number[]): number[] {
  return [...values].sort((a, b) => a < b ? -1 : a > b ? 1 : 0);
}

/** By nearest rank. */
export function quantile(sorted: readonly number[], share: number): number {
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)];
}
