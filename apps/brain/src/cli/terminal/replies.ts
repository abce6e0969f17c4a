import type { BrainAnswer, ChatReply, ToldFact } from '../../api.ts';

const percent = (share: number) => `${Math.round(100 * share)}%`;

function provenance({ source, heading, confidence, rune }: BrainAnswer): string {
  const parts = [[source, heading].filter(Boolean).join(' > '), `confidence ${percent(confidence)}`];
  if (rune) parts.push(`rune ${percent(rune.confidence)}`);
  return `  (${parts.filter(Boolean).join(', ')})`;
}

export function showAnswer(answer: BrainAnswer): string {
  if (answer.answer === null) {
    if (answer.didYouMean) return `I don't know. Did you mean "${answer.didYouMean}"?`;
    return `I don't know.${answer.lacked.length > 0 ? ` I found no answer about: ${answer.lacked.join(', ')}.` : ''}`;
  }
  const sentences = new Set([...answer.support.map(({ sentence }) => sentence), answer.sentence]);
  const quoted = [...sentences].filter((sentence) => sentence && sentence !== answer.answer);
  return [answer.answer, ...quoted.map((sentence) => `  "${sentence}"`), provenance(answer)].join('\n');
}

export function showTold({ status, sentence, source, corrected, rune }: ToldFact): string {
  const verb = { learned: 'Learned', corrected: 'Corrected', known: 'Already known' }[status];
  const replaced = corrected.map((old) => `  in place of "${old}"`);
  return [`${verb}: ${sentence}`, ...replaced, `  (${source}${rune ? `, rune ${percent(rune.confidence)}` : ''})`].join(
    '\n',
  );
}

export function showReply({ reply, kind, answer, component, drawing }: ChatReply): string {
  if (kind === 'recalled' && answer) return `${reply}\n${provenance(answer)}`;
  if (kind === 'composed') return `${reply}\n  (composed, not recalled)`;
  return [reply, component?.document, drawing?.svg].filter(Boolean).join('\n');
}
