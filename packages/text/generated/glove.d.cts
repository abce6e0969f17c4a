/** Written by scripts/generate.mjs. */
export const id: string;
export const dimensions: number;
export const size: number;
/** Sorted lines, each a word, a tab, and its rank by frequency in base 36. */
export function index(): string;
/** Base64. Each word has a whole number of characters, which hold four bits a dimension. */
export function codes(): string;
/** Base64. One byte a word: its meaning class. */
export function classes(): string;
/** Classes with the same `Math.floor(class / classesPerFamily)` are alike. */
export const classesPerFamily: number;
