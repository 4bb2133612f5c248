type Vector = Map<string, number>;

/** Words in more texts than this say little about a subject, and would make the search slow. */
const COMMON = 300;

/** Finds texts on a neighbouring subject, by the cosine of their TF-IDF vectors. */
export class Neighbours {
  private readonly vectors: Vector[];
  private readonly postings = new Map<string, number[]>();

  constructor(texts: string[]) {
    const words = texts.map((text) => new Set(text.toLowerCase().match(/[\p{L}\d]+/gu)));
    words.forEach((set, index) => {
      for (const word of set) {
        if (!this.postings.get(word)?.push(index)) this.postings.set(word, [index]);
      }
    });
    this.vectors = words.map((set) => {
      const weights = [...set].map((word) => [word, Math.log(texts.length / this.postings.get(word)!.length)] as const);
      const length = Math.hypot(...weights.map(([, weight]) => weight)) || 1;
      return new Map(weights.map(([word, weight]) => [word, weight / length]));
    });
  }

  cosine(first: number, second: number): number {
    let total = 0;
    for (const [word, weight] of this.vectors[first]) total += weight * (this.vectors[second].get(word) ?? 0);
    return total;
  }

  /** The nearest texts among those with a cosine under `limit`. */
  nearest(index: number, limit: number): number[] {
    const sharing = [...this.vectors[index].keys()].map((word) => this.postings.get(word)!)
      .filter((texts) => texts.length <= COMMON).flat();
    return [...new Set(sharing)].map((other) => ({ other, cosine: this.cosine(index, other) }))
      .filter(({ cosine }) => cosine < limit).sort((a, b) => b.cosine - a.cosine).slice(0, 8).map(({ other }) => other);
  }
}
