import { written } from '../senses/word.ts';
import { isKey } from './cue.ts';
import { definitionIn, typicality } from './definition.ts';
import { misleads } from './doubts.ts';
import { best } from './evidence.ts';
import type { Finding } from './finding.ts';
import { type Cue, Match } from './match.ts';
import { coinciding } from './recall.ts';

/** A dictionary gives the commonest sense first, so each later one has to be this much more typical. */
const LATER = 0.15;

/** A dictionary answers for its headword alone, spelt as it was asked or in the singular, in its likeliest sense. */
export function define(cue: Cue): Finding | undefined {
  const asked = (cue.question.topic ?? []).filter(isKey);
  const senses = coinciding(cue)
    .sort((a, b) => a.engram - b.engram)
    .flatMap((trace) => {
      const match = new Match(cue, trace);
      const definition = definitionIn(match);
      const headword = match.words.slice(0, definition?.start).filter((word) => isKey(word) && word.lower !== 'means');
      const isAsked =
        headword.length === asked.length &&
        headword.every(({ lower }, i) => [lower, `${lower}s`, `${lower}es`].includes(asked[i].lower));
      return definition && isAsked && !misleads(match) ? { match, definition } : [];
    });
  const [sense] = best(
    senses,
    1,
    (each) => (typicality(each.match, each.definition) ?? 0) - LATER * senses.indexOf(each),
  );
  if (!sense) return undefined;
  const { match, definition } = sense;
  const answer = written(match.words.slice(definition.start, definition.end));
  return { answer, traces: [match.trace], confidence: 0.5 + 0.48 * definition.strength, complete: true };
}
