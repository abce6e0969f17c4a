/** What speaks for one phrase of a candidate as the answer. */
import { isStopWord, isTimeKind, valueKindOf, type Word } from '@brain/text';
import { maxOf, sumOf } from '@brain/text/maths';
import { Role } from '../../hippocampus/hippocampus.ts';
import type { View } from '../competition.ts';
import { isContent, type Match, rarity } from '../match.ts';
import type { Phrase } from '../phrases.ts';
import { partOf } from './passage.ts';
import { questionSignals } from './question.ts';

const kinds = new WeakMap<Word, string>();
/** The sort of value that a word is, or else its part of speech. */
function kindOf(word: Word, m: Match): string {
  const kind = kinds.get(word) ?? valueKindOf(word, m.trace.words[word.index + 1]) ?? word.pos;
  if (!kinds.has(word)) kinds.set(word, kind);
  return kind;
}

const at = (m: Match, index: number): Word | undefined => m.trace.words[index];
const has = (p: Phrase, m: Match, test: (kind: string) => boolean) => p.words.some((word) => test(kindOf(word, m)));
const isTime = (kind: string) => isTimeKind(kind as never);
const prepositionOf = (word: Word | undefined) => word?.child('case', 'mark')?.lower ?? '';

/** The share of the question in `from <= index < to`. */
function shareIn(m: Match, from: number, to: number): number {
  let mask = 0;
  for (let i = Math.max(0, from); i < Math.min(to, m.hits.length); i++) mask |= m.hits[i];
  return m.share(mask);
}

/** The words from an index to the nearest term, in one direction. */
function distance(m: Match, from: number, way: number): number {
  for (let i = from; i >= 0 && i < m.hits.length; i += way) if (m.hits[i]) return Math.abs(i - from);
  return 40;
}

/** The share of the question that is near, each term counting less with every word between. */
function tiedByPlace(p: Phrase, m: Match): number {
  let [sum, seen] = [0, 0];
  for (let step = 0; step < 16; step++) {
    const fresh = ((m.hits[p.start - 1 - step] ?? 0) | (m.hits[p.end + step] ?? 0)) & ~seen;
    if (fresh) sum += m.share(fresh) * 0.85 ** step;
    seen |= fresh;
  }
  return sum;
}

/** The first word above the phrase, passing over those that it is only joined or apposed to. */
function anchorOf({ head }: Phrase): Word {
  let word = head;
  while (word.head && /^(conj|appos|compound|flat|nummod|amod)$/.test(word.relation)) word = word.head;
  return word;
}

/** How many words before the phrase end the question, or after it follow the question word. */
function echo(m: Match, own: number, asked: number, way: number): number {
  let count = 0;
  while (m.aligns(at(m, own + way * count), m.question.words[asked + way * count])) count++;
  return count;
}
const lastWord = ({ question: { words } }: Match) => words.findLastIndex(({ pos }) => pos !== 'PUNCT');

const SIGNALS: Record<string, (p: Phrase, m: Match) => number | boolean> = {
  ...questionSignals((p: Phrase) => p.layout.match.question),
  'is the whole sentence': (p) => p.extent === 'sentence',
  'is the list': (p) => p.extent === 'list',
  'length of the sentence': (_, m) => m.hits.length,
  'share in the sentence': (_, m) => m.share(m.own),
  'share in headings': (_, m) => m.share(m.above),
  'is of an item': (_, m) => m.trace.role === Role.item,
  'is of an order': (_, m) => m.trace.words[0].tag === 'VB',
  'is told': (_, m) => m.trace.source.kind === 'told',
  'sentence ends in a colon': (_, m) => m.trace.text.endsWith(':'),
  length: (p) => p.words.length,
  'opens the sentence': (p) => p.start === 0,
  'words after it': (p, m) => m.hits.length - p.end,
  'share of the question in it': (p, m) => shareIn(m, p.start, p.end),
  'share of it that was asked': (p, m) => sumOf(p.words, ({ index }) => m.hits[index] > 0) / p.words.length,
  'its head was asked': (p, m) => m.hits[p.head.index] > 0,
  'new words in it': (p, m) => sumOf(p.words, ({ index, sense }) => !m.hits[index] && isContent(sense)),
  'share of the new words': (p, m) =>
    sumOf(p.words, ({ index, sense }) => !m.hits[index] && isContent(sense)) / (m.news.length || 1),
  'rarest word': (p, m) => maxOf(p.words, ({ index, sense }) => (m.hits[index] ? 0 : rarity(sense))),
  'is in the heading': (p, m) => m.trace.heading?.senses.some(({ stem }) => stem === p.head.stem) ?? false,
  'is a name': (p, m) => kindOf(p.head, m) === 'name',
  'is a noun': (p) => p.head.pos === 'NOUN',
  'is a verb': (p) => p.head.pos === 'VERB',
  'is an adjective': (p) => p.head.pos === 'ADJ',
  'is a pronoun': (p) => p.head.pos === 'PRON',
  'is plural': (p) => p.head.tag === 'NNS',
  'is a person': (p) => p.head.sense.category() === 'person',
  'is a place': (p) => p.head.sense.category() === 'location',
  'is a span of time': (p) => p.head.sense.category() === 'time',
  'is one mention': (p, m) => m.trace.mentions.some(({ start, end }) => start === p.start && end === p.end),
  'cuts a mention': (p, m) =>
    m.trace.mentions.some(({ start, end }) => (start < p.start && end > p.start) || (start < p.end && end > p.end)),
  'has a number': (p, m) => has(p, m, (kind) => kind === 'number'),
  'has a date': (p, m) => has(p, m, isTime),
  'has a year': (p, m) => has(p, m, (kind) => kind === 'year'),
  'has money': (p) => p.words.some(({ tag }) => tag === '$'),
  'has a code or an address': (p, m) => has(p, m, (kind) => kind === 'code' || kind === 'address'),
  'share of capitals': (p) => sumOf(p.words, ({ text }) => text[0] !== text[0].toLowerCase()) / p.words.length,
  'has a verb': (p) => p.words.some(({ pos }) => pos === 'VERB' || pos === 'AUX'),
  commas: (p) => sumOf(p.words, ({ pos, text }) => pos === 'PUNCT' && text !== '-'),
  'has a conjunction': (p) => p.words.some(({ pos }) => pos === 'CCONJ'),
  'opens with a preposition': (p) => /^(ADP|SCONJ|PART)$/.test(p.words[0].pos),
  'arcs that leave it': (p) => sumOf(p.words, (word) => !p.holds(word.head)),
  'leaves out a modifier': (p) =>
    p.head.children.some((child) => !p.holds(child) && /^(amod|compound|flat|nummod)/.test(child.relation)),
  'leaves out what follows': (p) =>
    p.head.children.some((child) => !p.holds(child) && /^(nmod|obj|obl|acl)/.test(child.relation)),
  'leaves out its fellows': (p) =>
    p.head.relation === 'conj' || p.head.children.some((child) => !p.holds(child) && child.relation === 'conj'),
  'stands between marks': (p, m) => Number(at(m, p.start - 1)?.pos === 'PUNCT') + Number(at(m, p.end)?.pos === 'PUNCT'),
  'follows a colon': (p, m) => at(m, p.start - 1)?.text === ':',
  'is glued to a neighbour': (p, m) => at(m, p.start - 1)?.form === '-' || at(m, p.end)?.form === '-',
  'is the sort wanted': (p, m) => m.aligns(p.head, m.question.focus),
  'holds the sort wanted': (p, m) => p.words.some((word) => m.aligns(word, m.question.focus)),
  'is a kind of the sort wanted': (p, m) => p.head.sense.kinds.has(m.question.focus?.stem ?? ''),
  'is in the class of the sort wanted': (p, m) =>
    p.head.sense.category() !== '' && p.head.sense.category() === m.question.focus?.sense.category(),
  'nearness to the sort wanted': (p, m) =>
    m.question.focus
      ? maxOf(p.words, ({ sense, index }) => (m.hits[index] ? 0 : sense.similarity((m.question.focus as Word).sense)))
      : -1,
  'nearness to a lacking term': (p, m) => maxOf(m.lacking(m.own), ({ sense }) => sense.similarity(p.head.sense)),
  'stands before the sort wanted': (p, m) =>
    m.aligns(at(m, p.end), m.question.focus) || m.aligns(at(m, p.end + 1), m.question.focus),
  'stands after the sort wanted': (p, m) => [1, 2, 3].some((back) => m.aligns(at(m, p.start - back), m.question.focus)),
  'hangs on the sort wanted': (p, m) => m.aligns(p.head.head, m.question.focus),
  'governs the sort wanted': (p, m) =>
    p.head.children.some((child) => !p.holds(child) && m.aligns(child, m.question.focus)),
  'tied by arcs': (p) => p.layout.tiedByArcs[p.head.index],
  'tied by place': tiedByPlace,
  'share just before': (p, m) => shareIn(m, p.start - 3, p.start),
  'share just after': (p, m) => shareIn(m, p.end, p.end + 3),
  'share before': (p, m) => shareIn(m, 0, p.start),
  'share after': (p, m) => shareIn(m, p.end, m.hits.length),
  'words back to a term': (p, m) => distance(m, p.start - 1, -1),
  'words on to a term': (p, m) => distance(m, p.end, 1),
  "follows the question's end": (p, m) =>
    Math.max(...[1, 2, 3].map((back) => echo(m, p.start - back, lastWord(m), -1) / back)),
  "comes before the question's rest": (p, m) => echo(m, p.end, (m.question.gap?.index ?? 0) + 1, 1),
  "comes after the question's start": (p, m) => echo(m, p.start - 1, (m.question.asking?.index ?? 0) - 1, -1),
  'hangs on a term': (p, m) => m.share(m.hits[anchorOf(p).head?.index ?? -1] ?? 0),
  "hangs on the question's verb": (p, m) => m.aligns(anchorOf(p).head, m.question.gap?.head),
  "hangs on the question's root": (p, m) =>
    m.aligns(anchorOf(p).head, m.question.root) || m.aligns(anchorOf(p).head?.head, m.question.root),
  "nearness of its verb to the question's": (p, m) =>
    m.question.gap?.head ? (anchorOf(p).head?.sense.similarity(m.question.gap.head.sense) ?? 0) : -1,
  'plays the part asked for': (p, m) => m.question.gap !== undefined && partOf(anchorOf(p)) === partOf(m.question.gap),
  'has the preposition asked for': (p, m) =>
    prepositionOf(anchorOf(p)) !== '' &&
    m.question.words.some(
      ({ lower, index }) =>
        lower === prepositionOf(anchorOf(p)) && (index === lastWord(m) || index < (m.question.asking?.index ?? 0)),
    ),
  'share among its dependents': (p, m) =>
    m.share(
      p.head
        .phrase((word) => word.relation === 'conj')
        .reduce((mask, word) => mask | (p.holds(word) ? 0 : m.hits[word.index]), 0),
    ),
  'share among its siblings': (p, m) =>
    m.share(
      (anchorOf(p).head?.children ?? []).reduce((mask, word) => mask | (p.holds(word) ? 0 : m.hits[word.index]), 0),
    ),
  "has the question's subject": (p, m) =>
    m.hits[(p.head.child('nsubj') ?? anchorOf(p).head?.child('nsubj', 'nsubj:pass'))?.index ?? -1] > 0,
  'is a subject': (p) => anchorOf(p).relation.startsWith('nsubj'),
  'is an object': (p) => anchorOf(p).relation === 'obj',
  'is a complement': (p) => p.head.child('cop') !== undefined,
  'is apposed to a term': (p, m) =>
    (p.head.relation === 'appos' && m.hits[p.head.head?.index ?? 0] > 0) ||
    m.hits[p.head.child('appos', 'nmod:desc', 'compound')?.index ?? -1] > 0,
  depth: (p) => p.layout.depths[p.head.index],
  'rivals of its kind': (p, m) =>
    sumOf(m.trace.words, (word) => !p.holds(word) && !m.hits[word.index] && kindOf(word, m) === kindOf(p.head, m)),
  'rivals of its kind that are tied closer': (p, m) =>
    sumOf(
      m.trace.words,
      (word) =>
        !p.holds(word) &&
        !m.hits[word.index] &&
        kindOf(word, m) === kindOf(p.head, m) &&
        p.layout.tiedByArcs[word.index] > p.layout.tiedByArcs[p.head.index],
    ),
};

const plain = (word: Word | undefined) =>
  !word ? '' : isStopWord(word.text) || word.pos === 'PUNCT' ? word.lower : word.pos;

export const PHRASE_VIEW: View<Phrase> = {
  signals: Object.fromEntries(
    Object.entries(SIGNALS).map(([name, signal]) => [name, (p: Phrase) => signal(p, p.layout.match)]),
  ),
  compared: ['tied by arcs', 'tied by place', 'nearness to the sort wanted'],
  cells(p) {
    const m = p.layout.match;
    const { asks, focus, gap, root, words } = m.question;
    const wanted = `${asks} ${focus?.lemma ?? root?.lemma}`;
    if (p.extent !== 'phrase') return [`${p.extent}: ${wanted}`, `${p.extent}: ${words[0]?.lower} ${words[1]?.lemma}`];
    const [head, anchor] = [p.head, anchorOf(p)];
    const kind = kindOf(head, m);
    const sort = `${kind} ${head.sense.category()}`;
    const shape =
      p.words.length > 4
        ? `${plain(p.words[0])} … ${plain(p.words.at(-1))}`
        : p.words.map((word) => (word.pos === 'ADP' || word.pos === 'SYM' ? word.lower : kindOf(word, m))).join(' ');
    const [before, after] = [at(m, p.start - 1), at(m, p.end)];
    return [
      `${asks}: ${sort}`,
      `${asks}: ${shape}`,
      `${asks}: is ${head.lemma}`,
      `${asks}: after ${before?.lower}`,
      `${asks}: opens ${plain(p.words[0])}`,
      `${asks}: ${head.relation} ${prepositionOf(anchor)}`,
      `${asks} ${focus?.sense.category()}: ${sort}`,
      `${asks} ${gap?.relation}: ${anchor.relation} ${m.aligns(anchor.head, gap?.head)}`,
      `${wanted}: ${sort}`,
      `${wanted}: ${shape}`,
      `${wanted}: by ${prepositionOf(anchor)}`,
      `under ${anchor.head?.lemma} ${anchor.relation}`,
      `opens ${plain(before)} / ${plain(p.words[0])}`,
      `ends ${plain(p.words.at(-1))} / ${plain(after)}`,
    ];
  },
};
