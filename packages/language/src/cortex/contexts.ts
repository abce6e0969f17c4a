import { mix } from '@brain/text/maths';
import type { WordCell } from './word-cells.ts';
import type { WorkingMemory } from './working-memory.ts';

export interface ContextKind {
  /** Multiplies the learning rate. */
  gain: number;
  /** The kind that this one refines. Its cell is recruited only where that one's already exists; −1 for none. */
  refines: number;
}

/** In the order in which `contextKeys` names them. */
export const CONTEXT_KINDS: readonly ContextKind[] = [
  { gain: 1, refines: -1 }, // always on
  { gain: 2, refines: -1 }, // the last word
  { gain: 1.5, refines: 1 }, // the last two
  { gain: 1, refines: 2 }, // the last three
  { gain: 1, refines: 3 }, // the last four
  { gain: 0.7, refines: -1 }, // the word before last, skipping the last
  { gain: 1, refines: -1 }, // the last word's narrow class
  { gain: 1, refines: -1 }, // its broad class
  { gain: 0.7, refines: 7 }, // the broad classes of the last two
  { gain: 0.7, refines: -1 }, // the endings of the last three
  { gain: 0.7, refines: -1 }, // the content word before the last word, in this sentence or the one before
  { gain: 1, refines: -1 }, // how far the sentence has come, with the last word's ending
];

/** The kinds for the last two and three words, whose presence says how familiar a context is. */
export const PAIR = 2;
export const TRIPLE = 3;

/** Names the conjunctions that hold now, one of each kind. */
export function contextKeys(memory: WorkingMemory, words: readonly WordCell[], keys: Int32Array): void {
  const { recent } = memory;
  const last = words[recent[0]];
  const second = words[recent[1]];
  keys[0] = 1;
  for (let length = 1; length <= 4; length++) keys[length] = mix(keys[length - 1], recent[length - 1]);
  keys[5] = mix(5, recent[1]);
  keys[6] = mix(6, last.narrow);
  keys[7] = mix(7, last.broad);
  keys[8] = mix(keys[7], second.broad);
  keys[9] = mix(mix(mix(9, last.ending), second.ending), words[recent[2]].ending);
  keys[10] = mix(10, memory.subject);
  keys[11] = mix(mix(11, last.ending), 2 * Math.min(memory.contentWords, 5) + Number(memory.hasVerb));
}
