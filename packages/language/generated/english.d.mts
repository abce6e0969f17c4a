// Written by scripts/english.mjs. Each is a table of lines sorted by their first field, with tabs between fields.

/** A word, then its Penn Treebank tags, the commonest first. */
export const tags: string;
/** An irregular form, then its base. */
export const irregular: string;
/** A word, then the words of like meaning, its opposites, and the ids of the kinds that it belongs to. */
export const relations: string;
/** An id, then the words for that kind. */
export const kinds: string;
