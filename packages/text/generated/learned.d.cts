// Written by scripts/generate.mjs, from weights/ and corpora/meanings.

/** Base64 of the file of that name in weights/. */
export function tagger(): string;
export function parser(): string;
export function labeller(): string;
export function judge(): unknown;
/** Lines of words that say one thing. */
export function paraphrases(): string[];
/** Sorted lines of a term, its vector's length, and its direction. */
export function gists(): string;
export const gistsId: string;
