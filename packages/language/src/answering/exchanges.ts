import { isWord } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import type { Sense } from '../senses/sense.ts';
import type { Word } from '../senses/word.ts';
import type { Probe, Scratch } from './cue.ts';
import { best, sum } from './evidence.ts';
import type { Finding } from './finding.ts';

const LONGEST_TURN = 16;
/** Stems that reach more engrams than this are passed over, unless the turn has no others. */
const COMMON = 3000;

/** Dice's coefficient over words, in which grammar counts for little and a rare word for most. */
function resemblance(a: Sense[], b: Sense[]): number {
  const weight = ({ stem, rank }: Sense) => (stem === '' ? 0.4 : rank >= 0 && rank < 1000 ? 1 : 1.6);
  const same = (x: Sense, y: Sense) =>
    x.stem === '' ? x.lower === y.lower || (x.lower === "'s" && y.lower === 'is') : x.stem === y.stem;
  const shared = (from: Sense[], to: Sense[]) =>
    sum(from, (sense) => weight(sense) * +to.some((other) => same(sense, other) || same(other, sense)));
  return (shared(a, b) + shared(b, a)) / (sum(a, weight) + sum(b, weight));
}

/** The reply that was taught with the prompt most like this turn. */
export function exchangeFor(probes: Probe[], scratch: Scratch, words: Word[], least = 0.86): Finding | undefined {
  const turn = words.filter((word) => isWord(word.text)).map((word) => word.sense);
  if (turn.length > LONGEST_TURN) return undefined;
  const findings = probes.flatMap((probe) => {
    const { lexicon, tags, projections } = probe.memory;
    const cells = turn.map(({ stem }) => lexicon.stems.find(stem));
    const rare = cells.filter((cell) => cell && probe.cues.fanOut(cell) <= COMMON);
    const drive = probe.cues.propagate(rare.length > 0 ? rare : cells, scratch.question.clear());
    return [...drive.touched.filter((engram) => tags.role[engram] === Role.prompt)].flatMap((prompt) => {
      const confidence = resemblance(
        turn,
        probe.trace(prompt).senses.filter(({ text }) => isWord(text)),
      );
      const reply = projections.scope.strongest(prompt);
      return confidence >= least && reply >= 0
        ? { answer: probe.trace(reply).text, traces: [probe.trace(reply)], confidence }
        : [];
    });
  });
  return best(findings, 1, (finding) => finding.confidence)[0];
}
