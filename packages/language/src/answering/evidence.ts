export type Weights = Readonly<Record<string, number | undefined>>;

/** Named signals that bear on one candidate. Their weighted sum is the candidate's drive in a competition. */
export class Evidence {
  readonly names: string[] = [];
  readonly values: number[] = [];

  note(name: string, value: number | boolean = 1): void {
    if (!value) return;
    this.names.push(name);
    this.values.push(+value);
  }

  weigh(weights: Weights): number {
    let sum = 0;
    for (let i = 0; i < this.names.length; i++) sum += (weights[this.names[i]] ?? 0) * this.values[i];
    return sum;
  }
}

export const sum = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((total, item) => total + value(item), 0);

/** The greatest value, or 0 if none is greater. */
export const most = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((best, item) => Math.max(best, value(item)), 0);

/** The `count` items of greatest value, best first; ties keep their order. */
export function best<T>(items: Iterable<T>, count: number, value: (item: T) => number): T[] {
  const scored = Array.from(items, (item) => ({ item, score: value(item) }));
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ item }) => item);
}

export { sigmoid as logistic, softmax } from '@brain/text/maths';
