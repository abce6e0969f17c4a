/**
 * Delivery waits on memory, so a stored synapse is one little-endian integer of as few bytes as hold it exactly.
 * Its low bits are the target within the piece, and the rest the weight in fixed point, unless all share one.
 */
import { quantise, type StoredWiring } from '../plan.ts';
import type { Piece } from './pieces.ts';
import { and, load, op } from './wat.ts';

export interface RecordFormat {
  bytes: number;
  targetBits: number;
  weight: 'shared' | 'signed' | 'unsigned';
}

const bitsFor = (largest: number) => 32 - Math.clz32(largest);

export function chooseRecord({ weights }: StoredWiring, pieces: readonly Piece[], scale: number): RecordFormat {
  const needed = bitsFor(Math.max(2, ...pieces.map(({ width }) => width)) - 1);
  const format = (weight: RecordFormat['weight'], weightBits: number, leastBytes: number): RecordFormat => {
    const bytes = Math.max(leastBytes, Math.ceil((needed + weightBits) / 8));
    // A target of 16 bits needs no mask, and a weight has to fit one load.
    const roomy = Math.min(16, 8 * bytes - weightBits);
    return { bytes, targetBits: Math.max(needed, roomy, 8 * bytes - 32), weight };
  };
  if (typeof weights === 'number') return format('shared', 0, 2);
  let [least, most] = [0, 0];
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] < least) least = weights[i];
    if (weights[i] > most) most = weights[i];
  }
  const magnitudeBits = Math.max(1, bitsFor(quantise(Math.max(most, -least), scale)));
  return least < 0 ? format('signed', magnitudeBits + 1, 4) : format('unsigned', magnitudeBits, 4);
}

/** Code for the target of the `k`th record from `address`. */
export function targetAt({ bytes, targetBits }: RecordFormat, address: string, k: number): string {
  if (targetBits === 16) return op(`i32.load16_u offset=${k * bytes}`, address);
  return and(load(address, k * bytes), 2 ** targetBits - 1);
}

/** Code for its weight, if it has one of its own. */
export function weightAt({ bytes, targetBits, weight }: RecordFormat, address: string, k: number): string | undefined {
  if (weight === 'shared') return undefined;
  const lastWord = load(address, (k + 1) * bytes - 4);
  return op(weight === 'signed' ? 'i32.shr_s' : 'i32.shr_u', lastWord, 32 + targetBits - 8 * bytes);
}

/**
 * Each synapse is written, and kept only if it is this piece's: a branch here would be mispredicted half the time.
 * A write runs into the next record's place, and the last one up to four bytes past the end.
 */
export function writeRecords(
  records: DataView,
  { columns, weights }: StoredWiring,
  { first, width, count }: Piece,
  { bytes, targetBits }: RecordFormat,
  scale: number,
): void {
  for (let i = 0, at = 0, end = count * bytes; at < end; i++) {
    const target = (columns[i] - first) >>> 0;
    if (typeof weights === 'number') records.setUint32(at, target, true);
    else {
      const weight = quantise(weights[i], scale);
      // In two shifts, as one of 32 would do nothing.
      records.setInt32(at, target | ((weight << 1) << (targetBits - 1)), true);
      records.setInt32(at + 4, weight >> (32 - targetBits), true);
    }
    at += bytes * Number(target < width);
  }
}
