// Written by scripts/english.mjs. Each is a table of lines sorted by their first field, with tabs between fields.

/** A word, then its Penn Treebank tags, the commonest first. */
export function tags(): string;
/** A form that is usually an irregular one, then its base. */
export function irregular(): string;
/** A form that can be an irregular one, then its base as a noun, as a verb and as an adjective. */
export function lemmas(): string;
/**
 * A word, then the words of like meaning, its opposites, the ids of the kinds that it belongs to, and WordNet's
 * category of its first sense as a noun and as a verb.
 */
export function relations(): string;
/** An id, then the words for that kind. */
export function kinds(): string;
/** A word, then how pleasant it is, from -5 to 5. */
export function valences(): string;
