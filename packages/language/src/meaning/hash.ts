/** Folds one integer into a 32-bit hash, with the avalanche of MurmurHash3's finaliser. */
export function mix(hash: number, value: number): number {
  let h = Math.imul(hash, 0x9e3779b1) + value;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return h ^ (h >>> 16);
}

/** An unsigned 32-bit hash of a string. */
export function hashText(text: string, seed = 1): number {
  let hash = seed;
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash >>> 0;
}

export const hex = (hash: number): string => (hash >>> 0).toString(16).padStart(8, '0');
