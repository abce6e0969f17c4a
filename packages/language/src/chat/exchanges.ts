import { isStopWord, isWord, type Sense } from '@brain/text';
import { sumOf } from '@brain/text/maths';
import type { Trace, Traces } from '../answering/trace.ts';
import { Role } from '../hippocampus/hippocampus.ts';

const LONGEST_TURN = 16;

/** Dice's coefficient over words, in which grammar counts for little and a rare word for most. */
function resemblance(a: Sense[], b: Sense[]): number {
  const weight = ({ text, rank }: Sense) => (isStopWord(text) ? 0.6 : rank >= 0 && rank < 1000 ? 1 : 1.6);
  const shared = (from: Sense[], to: Sense[]) =>
    sumOf(from, (sense) => weight(sense) * Number(to.some(({ stem }) => stem === sense.stem)));
  return (shared(a, b) + shared(b, a)) / (sumOf(a, weight) + sumOf(b, weight));
}

/** The replies that were taught with a prompt, as a course's "Conversation" teaches them. */
export class Exchanges {
  #prompts: number[] = [];
  #scanned = 1;

  constructor(private readonly traces: Traces) {}

  /** The reply whose prompt is most like a turn, if it is at least this alike. */
  replyTo(senses: Sense[], least: number): Trace | undefined {
    const { tags, next, projections } = this.traces.memory;
    for (; this.#scanned < next; this.#scanned++)
      if (tags.role[this.#scanned] === Role.prompt) this.#prompts.push(this.#scanned);
    this.#prompts = this.#prompts.filter((prompt) => tags.role[prompt] === Role.prompt);
    const wordsIn = (all: Sense[]) => all.filter(({ text }) => isWord(text));
    const turn = wordsIn(senses);
    let best = { reply: -1, likeness: least };
    for (const prompt of turn.length > LONGEST_TURN ? [] : this.#prompts) {
      const likeness = resemblance(turn, wordsIn(this.traces.of(prompt).senses));
      if (likeness >= best.likeness) best = { reply: projections.scope.strongest(prompt), likeness };
    }
    return best.reply < 0 ? undefined : this.traces.of(best.reply);
  }
}
