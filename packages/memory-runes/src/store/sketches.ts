/** A sketch is a vector's signs, a bit each. Sketches are small enough to keep in memory and scan for every query. */

export type Allowed = (rune: number) => boolean;

/** In bytes, and a multiple of four. */
const widthOf = (vector: Float32Array) => 4 * Math.ceil(vector.length / 32);

export function sketchOf(vector: Float32Array, centre?: Float32Array): Uint8Array {
  const bytes = new Uint8Array(widthOf(vector));
  for (let i = 0; i < vector.length; i++) if (vector[i] > (centre?.[i] ?? 0)) bytes[i >> 3] |= 1 << (i & 7);
  return bytes;
}

/** The places of the `most` highest scores above `floor` that are allowed, the best first. Ties go to the later. */
export function bestPlaces(scores: Float32Array, most: number, floor: number, allowed: Allowed): number[] {
  const best: number[] = [];
  const prune = () => best.sort((a, b) => scores[b] - scores[a] || b - a).splice(most);
  let threshold = floor;
  for (let i = scores.length - 1; i >= 0; i--) {
    if (scores[i] <= threshold || !allowed(i) || best.push(i) < 2 * most) continue;
    prune();
    threshold = scores[best[most - 1]];
  }
  prune();
  return best;
}

/** For each sketch, the total of its bytes' entries in `sums`, which has 256 for each place. */
function scan(sketches: DataView, sums: Float32Array, count: number): Float32Array {
  const scores = new Float32Array(count);
  const end = sums.length;
  for (let place = 0, at = 0; place < count; place++) {
    let sum = 0;
    for (let start = 0; start < end; start += 1024, at += 4) {
      const four = sketches.getInt32(at, true);
      const low = sums[start + (four & 255)] + sums[start + 256 + ((four >> 8) & 255)];
      sum += low + (sums[start + 512 + ((four >> 16) & 255)] + sums[start + 768 + (four >>> 24)]);
    }
    scores[place] = sum;
  }
  return scores;
}

/** The sketches of one scope's runes, up to the rune `last`. A rune that has left recall stays among them. */
export class Sketches {
  last = 0;
  /** What the vectors' signs are taken from, if not from zero. */
  centre: Float32Array | undefined;
  readonly #runes: number[] = [];
  #bytes = new Uint8Array(0);
  #used = 0;

  /** `epoch` is the store's when it was started. */
  constructor(readonly epoch: number) {}

  add(runes: number[], bytes: Uint8Array): void {
    if (this.#used + bytes.length > this.#bytes.length) {
      const grown = new Uint8Array(4 * Math.ceil(0.3 * (this.#used + bytes.length)));
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    this.#bytes.set(bytes, this.#used);
    this.#used += bytes.length;
    for (const rune of runes) this.last = Math.max(this.last, this.#runes[this.#runes.push(rune) - 1]);
  }

  /** The runes whose signs agree most with a vector, each sign weighed by the vector's own value there. */
  nearest(vector: Float32Array, most: number, allowed: Allowed): number[] {
    const [runes, width] = [this.#runes, widthOf(vector)];
    // For each byte of a sketch, the sum that each of its 256 values stands for.
    const sums = new Float32Array(256 * width);
    for (let i = 0; i < 8 * width; i++) {
      const [start, bit, value] = [256 * (i >> 3), 1 << (i & 7), (vector[i] ?? 0) - (this.centre?.[i] ?? 0)];
      for (let low = 0; low < bit; low++) sums[start + bit + low] = sums[start + low] + value;
    }
    const scores = scan(new DataView(this.#bytes.buffer), sums, runes.length);
    return bestPlaces(scores, most, -Infinity, (place) => allowed(runes[place])).map((place) => runes[place]);
  }
}

/** The sketches that one connection holds, by scope and by the kind of vector. */
export class SketchCache {
  readonly #all = new Map<string, Sketches>();

  of(scope: { seq: number; epoch: number }, kind = ''): Sketches {
    const [key, { epoch }] = [`${scope.seq} ${kind}`, scope];
    if (this.#all.get(key)?.epoch !== epoch) this.#all.set(key, new Sketches(epoch));
    return this.#all.get(key) as Sketches;
  }

  drop(scope: { seq: number }, kind: string): void {
    this.#all.delete(`${scope.seq} ${kind}`);
  }
}
