import type { Block } from './blocks.ts';
import type { Budget } from './limits.ts';

/** What the reader of a format is given beside the bytes. */
export interface Reading {
  budget: Budget;
  /** Whether scans and pictures are to be read. */
  ocr: boolean;
  /** Reads a file within this one, by its own format. */
  readPart(bytes: Uint8Array, name: string, within: Reading): Promise<Block[]>;
  /** How many files this one lies within. */
  depth: number;
}
