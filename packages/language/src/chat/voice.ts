import { capitalised } from '@brain/text';
import { isAuxiliary, isPreposition, isVerb, type Word } from '../senses/word.ts';

const TURNED: Record<string, string | undefined> = {
  i: 'you',
  me: 'you',
  my: 'your',
  mine: 'yours',
  myself: 'yourself',
  your: 'my',
  yours: 'mine',
  yourself: 'myself',
};
const AGREEING: Record<string, Record<string, string | undefined> | undefined> = {
  i: { am: 'are', "'m": "'re", was: 'were' },
  you: { are: 'am', "'re": "'m", were: 'was' },
};

/** The user's sentence as the brain would say it back: "I like tea" becomes "You like tea". */
export function turned(words: readonly Word[]): string {
  const texts = words.map((word, place) => {
    const before = words[place - 1];
    if (word.tag === 'NNP' || (word.lower === 'mine' && /^(DT|NN|JJ)/.test(before?.tag ?? ''))) return word.text;
    if (word.lower === 'you') {
      const next = words[place + 1];
      const isObject =
        before &&
        (isVerb(before) || isPreposition(before)) &&
        !(next && (isAuxiliary(next) || /^VB[DP]$/.test(next.tag)));
      return isObject ? 'me' : 'I';
    }
    return (
      TURNED[word.lower] ?? (before?.tag === 'PRP' ? AGREEING[before.lower]?.[word.lower] : undefined) ?? word.text
    );
  });
  return capitalised(
    words
      .map(({ form, text }, place) => form.slice(0, -text.length) + texts[place])
      .join('')
      .trim(),
  );
}
