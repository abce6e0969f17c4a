export interface Sense {
  gloss: string;
  /** The sense meant by "who was X?", "what is the X?", "what is an X?" or "to X", where the commonest is not it. */
  role?: 'person' | 'thing' | 'noun' | 'action';
  /** Whether a commoner word has the same gloss. */
  repeated?: true;
}

export interface Entry {
  word: string;
  /** Plurals and other spellings. */
  forms?: string[];
  /** The commonest first. A word such as "believed" or "because" has none, and is here for its spelling. */
  senses?: Sense[];
  /** From the narrowest to the widest. */
  categories?: string[];
  domain?: string;
  opposite?: string;
  synonyms?: string[];
  plural?: string;
  /** CMUdict's phones, parted by spaces. */
  sounds?: string;
  syllables?: string;
  rhymes?: string[];
}

/** For each grade, its entries as JSON. */
export const grades: string[];
