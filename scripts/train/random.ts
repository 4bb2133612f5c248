/** Seeded, so that the same data gives the same examples. */
export class Random {
  constructor(private state: number) {}

  /** Uniform in 0..1, by mulberry32. */
  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items.map((item) => ({ item, key: this.next() })).sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  /** `count` items, none of which repeats before all have come. */
  draw<Item>(items: readonly Item[], count: number): Item[] {
    const rounds = items.length === 0 ? 0 : Math.ceil(count / items.length);
    return Array.from({ length: rounds }, () => this.shuffled(items)).flat().slice(0, Math.round(count));
  }
}
