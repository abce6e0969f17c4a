/** Plain facts with their questions and near misses, made by filling the frames of corpora/frames/facts.txt. */
import { readFileSync } from 'node:fs';
import { capitalised, termsOf } from '@brain/text';
import { seeded, shuffled } from '../../text/fit/chance.ts';
import type { Document } from '../src/index.ts';

const SHELVES = 540;
const FRAMES_A_SHELF = [1, 1, 2, 3, 5, 8];
/** A document or a lesson can be as plain as a told fact. */
const KINDS = ['told', 'document', 'told', 'school', 'told', 'document', 'told'] as const;
/** The share of a frame's questions that is asked each time. */
const ASKED = 0.6;
/** Questions on quite other things that each shelf is also asked. */
const STRANGERS = 2;

/** No filler is used twice on a shelf, so a question that one frame leaves open is answered by no other. */
export function framedShelves() {
  const [head, ...frames] = readFileSync('corpora/frames/facts.txt', 'utf8').trim().split('\n\n');
  const fillers = [...head.matchAll(/^(\w+) = (.+)$/gm)].map(([, slot, all]) => [slot, all.split(', ')] as const);
  const random = seeded(1);
  const shelves = Array.from({ length: SHELVES }, (_, shelf) => {
    const unused = new Map(fillers.map(([slot, all]) => [slot, shuffled(all, random)]));
    const filled = shuffled(frames, random)
      .slice(0, FRAMES_A_SHELF[shelf % FRAMES_A_SHELF.length])
      .map((frame) => {
        const drawn = new Map<string, string | undefined>();
        return frame.replace(/\{(([a-z]+)\d?)(?:\.(\d))?\}/g, (_, name, slot, form = 0) => {
          if (!drawn.has(name)) drawn.set(name, unused.get(slot)?.pop());
          return drawn.get(name)?.split('/')[form] ?? '{}';
        });
      })
      .filter((frame) => !frame.includes('{}'))
      .map((frame) => frame.replace(/\b(a) (?=[aeio]|um)/gi, '$1n ').split('\n'));
    const facts = filled.map((lines) => lines.filter((line) => !line.includes(' | ')).map(capitalised));
    const items = filled.flatMap((lines, i) =>
      lines.flatMap((line) => {
        const [, question, fact = 1, answer] = /^(.+) \| (?:@(\d) )?(.+)$/.exec(line) ?? [];
        if (!question || random() > ASKED) return [];
        return answer === '-'
          ? { question, quotes: [], answers: [] }
          : { question, quotes: [facts[i][+fact - 1]], answers: [answer] };
      }),
    );
    const kind = KINDS[shelf % KINDS.length];
    const blocks = facts.flat().map((text) => ({ type: 'paragraph' as const, text }));
    const documents: Document[] =
      kind === 'told'
        ? blocks.map((block, i) => ({ source: `told:${i + 1}`, kind, blocks: [block] }))
        : [{ source: 'notes.txt', kind, blocks }];
    return { set: 'frames', documents, school: false, items, facts: facts.flat() };
  }).filter(({ items }) => items.length > 0);
  return shelves.map(({ facts, items, ...shelf }, i) => {
    const terms = new Set(facts.flatMap(termsOf));
    const strangers = [`what's ${i % 17}+${i % 7}`, ...(shelves.at(i - 1)?.items ?? []).map(({ question }) => question)]
      .filter((question) => termsOf(question).length > 1 && !termsOf(question).some((term) => terms.has(term)))
      .map((question) => ({ question, quotes: [], answers: [] }));
    return { ...shelf, items: [...items, ...shuffled(strangers, random).slice(0, STRANGERS)] };
  });
}
