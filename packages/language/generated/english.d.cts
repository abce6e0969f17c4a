// Written by scripts/english.mjs. Each is a table of lines sorted by their first field, with tabs between fields.

/** A word, then its Penn Treebank tags, the commonest first. */
export function tags(): string;
/** An irregular form, then its base. */
export function irregular(): string;
/** A word, then the words of like meaning, its opposites, and the ids of the kinds that it belongs to. */
export function relations(): string;
/** An id, then the words for that kind. */
export function kinds(): string;
