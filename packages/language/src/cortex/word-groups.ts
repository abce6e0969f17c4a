import { isWord, meaningClass, type Vectors } from '@brain/text';
import { hashText } from '@brain/text/maths';
import { grammarClass } from '../meaning/content.ts';

/** What the senses say of a word before anything is learned about it. */
export interface WordTraits {
  /** The groups that hold the word, widest first. */
  groups: (string | number)[];
  /** A word of an open class. */
  content: boolean;
  /** An auxiliary or a past tense: a sign that the sentence has its verb. */
  verbal: boolean;
  /** Hashes of its narrow meaning class, its broad one with its ending, and its ending alone. */
  narrow: number;
  broad: number;
  ending: number;
}

/** So common that a group above them would only add a step. */
const UNGROUPED = /^(|<unk>|[.,]|the|of|and|to|in|a)$/;
const ENDING = /(ing|ed|ly|ions?|al|ic|ive|ous|ity|ment|ers?|ss|['’]?s|\d)$/;
const INFLECTIONS = Object.entries({
  gerund: /ing$/,
  past: /ed$/,
  manner: /ly$/,
  possessive: /['’]s$/,
  plural: /[^su]s$/,
  adjective: /(al|ic|ive|ous|ble|ful)$/,
});
/** Names and numbers have no bound, so they are spread over two levels of this many groups to keep each small. */
const SPREAD = 16;

/** `table` is the built-in one, whose words were clustered when it was cut. */
export function traitsOf(word: string, table: Vectors): WordTraits {
  const hash = hashText(word);
  const closed = isWord(word) ? grammarClass(word) : 'punctuation';
  if (closed || UNGROUPED.test(word)) {
    const groups = closed && !UNGROUPED.test(word) ? [closed] : [];
    return { groups, content: false, verbal: closed === 'auxiliary', narrow: hash, broad: hash, ending: hash };
  }
  const rank = table.rank(word);
  const { family, member } = rank < 0 ? { family: -1, member: -1 } : meaningClass(rank);
  const ending = ENDING.exec(word)?.[0] ?? '';
  const inflection = INFLECTIONS.find(([, pattern]) => pattern.test(word))?.[0];
  const spread = [hash % SPREAD, (hash >>> 16) % SPREAD];
  let groups: WordTraits['groups'];
  if (/^\d/.test(word)) groups = ['number', Math.min(word.length, 5), ...spread.slice(word.length > 4 ? 0 : 1)];
  else if (rank < 0) groups = [inflection ?? 'unlisted', 'unlisted', ...spread];
  else groups = inflection && inflection !== 'plural' ? [inflection, family] : [inflection ?? 'plain', family, member];
  return {
    groups,
    content: true,
    verbal: inflection === 'past',
    narrow: member,
    broad: hashText(ending, family),
    ending: hashText(ending),
  };
}
