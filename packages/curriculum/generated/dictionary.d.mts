export interface Sense {
  gloss: string;
  /** Who "who was X?" asks about, or what "what is the X?" does. */
  role?: 'person' | 'thing';
  /** Whether a commoner word has the same gloss. */
  repeated?: true;
}

export interface Entry {
  word: string;
  /** Plurals and other spellings. */
  forms?: string[];
  /** The commonest first. */
  senses: Sense[];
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
