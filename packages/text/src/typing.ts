/** The first part of a contraction whose apostrophe was left out, where the whole is no other word. */
const UNMARKED =
  /(?<![^\s(])(?:[Ii](?=(?:m|ve) )|(?:[Ww]h(?:o|ere|en|y)|[Hh]ow|[Tt]here|[Hh]ere|[Ss]he|[Hh]e)(?=s )|(?:[Yy]ou|[Tt]hey)(?=(?:re|ve|ll) )|[Ww]e(?=ve ))/g;
const SMALL_I = /(?<![^\s(])i(?=['’]| \p{L}|\?*$)/gu;

/** Hurried typing with its apostrophes and its capital I put back: "im sure i know whos in" is "I'm sure I know who's in". */
export const unhurried = (text: string): string => text.replace(UNMARKED, "$&'").replace(SMALL_I, 'I');
