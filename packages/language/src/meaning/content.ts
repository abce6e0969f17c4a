const GRAMMAR_WORDS = `a an the this that these those some any each every all both no not n't nor and or but if so as
  than then because while although of to in on at by for from with without into onto over under about between through
  during after before up down out off i me my mine we us our you your he him his she her it its they them their who whom
  whose what which when where why how am is are was were be been being do does did have has had will would can could
  may might must shall should there here also very too just only more most such other 's 're 've 'll 'd 'm please`;

const GRAMMAR: ReadonlySet<string> = new Set(GRAMMAR_WORDS.split(/\s+/));

/** A token with a letter or a digit in it, as against punctuation. */
export const isWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token);

/** A word that carries meaning of its own, as against grammar and punctuation. */
export const isContentWord = (token: string): boolean =>
  isWord(token) && !GRAMMAR.has(token.toLowerCase().replace('’', "'"));
