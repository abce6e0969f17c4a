import { written } from '../senses/word.ts';
import type { Match } from './match.ts';
import type { Trace } from './trace.ts';

const REASON = /^(because|since (?!\d)|due to|owing to|so that|in order to|as a result of|thanks to|for fear)/;
const MEANS = /^(by \w+ing |through |via |using |by means of|with the help)/;
const PURPOSE = /^to /;
/** What comes before these is the reason for what follows. */
const CONSEQUENCE = /^(, so |, which is why |, and so |, causing |, making |; therefore |, therefore )/;

/** The clause that says why or how, if the sentence marks one. */
export function explanationIn({ words, terms, cue }: Match): string | undefined {
  const from = (place: number) =>
    words
      .slice(place, place + 5)
      .map((word) => `${word.lower} `)
      .join('');
  const find = (pattern: RegExp, test = (_: number) => true) =>
    words.findIndex((_, place) => pattern.test(from(place)) && test(place));
  const first = terms.findIndex(Boolean);
  let start = find(cue.question.kind === 'why' ? REASON : MEANS);
  if (start < 0 && cue.question.kind === 'why') {
    const turn = find(CONSEQUENCE, (place) => terms.slice(place).some(Boolean));
    if (turn > 0) return written(words.slice(0, turn));
    start = find(
      PURPOSE,
      (place) =>
        words[place + 1]?.tag === 'VB' &&
        words[place - 2]?.lower !== 'a' &&
        !terms[place + 1] &&
        place > terms.findLastIndex(Boolean),
    );
  }
  if (start < 0) return undefined;
  const stop = words.findIndex(
    (word, place) => place > start && (word.text === ';' || (word.text === ',' && start < first)),
  );
  const clause = words.slice(start, stop < 0 ? words.findLastIndex((word) => !/^[.!]$/.test(word.text)) + 1 : stop);
  // A reason that is all the question's own words is the wrong way round.
  const echoed = clause.filter((_, i) => terms[start + i]).length;
  return echoed > 0 && echoed >= terms.filter(Boolean).length ? undefined : written(clause);
}

const CAUSAL = /\b(so|since|caus\w+|reasons?|results?|leads?|led|therefore|thus|why)\b/;
const HINT = /\b(as|for|from|until|unless|if|or|otherwise|mak\w+|made|to [a-z]+)\b|[;—]/;

/** Whether a sentence has wording that could carry a reason. A lone fact has no context to bear out a mere hint. */
export function hintsAtReason({ text, inProse }: Trace): boolean {
  const plain = text.replace(/^./, (first) => first.toLowerCase());
  return CAUSAL.test(plain) || (inProse && HINT.test(plain));
}
