import type { Block as DocumentBlock } from '@brain/documents';
import type { Composed } from './cortex/public.ts';

/** A piece of a document, or a turn of conversation: when a chat turn is like `prompt`, `text` is recalled as the reply. */
export type Block = DocumentBlock | { type: 'exchange'; prompt: string; text: string };

/** In falling priority. */
export const SOURCE_KINDS = ['told', 'document', 'school', 'dictionary'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

export interface Document {
  /** The id under which it is cited, replaced and forgotten, such as a file's real path. */
  source: string;
  /** Defaults to the last path segment of `source`. */
  title?: string;
  /** Defaults to 'document'. */
  kind?: SourceKind;
  blocks: Iterable<Block>;
}

export interface Progress {
  done: number;
  total: number;
}

export interface ReadResult {
  source: string;
  status: 'learned' | 'replaced' | 'unchanged';
  sentences: number;
  words: number;
}

export interface SourceInfo {
  source: string;
  title: string;
  kind: SourceKind;
  sentences: number;
  words: number;
  /** The told fact that corrected this one, which stays silent until that is undone or forgotten. */
  correctedBy?: string;
}

export interface Citation {
  sentence: string;
  source: string;
}

export interface Answer {
  /** The short answer. It is null when the brain abstains, and so are `sentence`, `source` and `heading`. */
  answer: string | null;
  sentence: string | null;
  source: string | null;
  heading: string | null;
  /** From 0 to 1. */
  confidence: number;
  /** The index of the best choice, whenever choices were given. */
  choice?: number;
  /** Every sentence that the answer rests on: two for a chain, several for a list. */
  support: Citation[];
  /** When it abstains, the question's words that it has never met, or else those that no memory tied to the rest. */
  lacked: string[];
  /** The question with a misspelt word put right. */
  didYouMean: string | null;
  /** The stem cells that the question fired, and the engrams that won. */
  cells: { words: string[]; engrams: number[] };
}

/** A told fact as it is kept. */
export interface Fact extends Citation {
  /** The told sentences that it overrules. */
  overrules: Citation[];
}

export interface Told extends Fact {
  status: 'learned' | 'corrected' | 'known';
  /** The sentences of `overrules`. */
  corrected: string[];
}

export interface Reply {
  /** Ready to show. */
  text: string;
  kind: 'recalled' | 'composed' | 'learned' | 'undone' | 'unknown';
  answer?: Answer;
  told?: Told[];
  undone?: Told;
  composed?: Composed;
}
