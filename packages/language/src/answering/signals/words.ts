/** What the words of a candidate, and of the text around it, say for it. None of this needs its parse. */
import { isWord, type Sense } from '@brain/text';
import type { SignalList } from '@brain/text/learning';
import { dot, maxOf, sumOf } from '@brain/text/maths';
import { Role } from '../../hippocampus/hippocampus.ts';
import { exactly, type Term } from '../cue.ts';
import { isContent, type Match, rarity } from '../match.ts';
import type { Trace } from '../trace.ts';
import { questionSignals } from './question.ts';

const is = (pattern: RegExp) => (term: Term) => pattern.test(term.word.pos);
const isNumber = ({ word }: Term) => /\d/.test(word.stem);
const says = ({ trace }: Match, pattern: RegExp) => trace.senses.some(({ lower }) => pattern.test(lower));
const isName = ({ text }: Sense, i: number) => i > 0 && /^\p{Lu}/u.test(text);
const isDate = ({ lower, stem }: Sense) => /^(1\d|20)\d\ds?$|^\d+th$|^\d\d?:\d\d|^\d+[ap]m$|day$/.test(stem || lower);

/** The share of the question that lies in the best run of this many tokens. */
function closest(m: Match, width: number): number {
  return maxOf(
    m.hits.keys(),
    (i) => m.hits[i] && m.share(m.hits.slice(i, i + width).reduce((mask, hit) => mask | hit)),
  );
}

/** How many runs of this many words the sentence has just as the question does, and the longest such run. */
function runs({ question: { words }, trace: { senses } }: Match): { pairs: number; longest: number } {
  let [pairs, longest] = [0, 0];
  for (let i = 0; i + 1 < words.length; i++) {
    let most = 0;
    for (let j = 0; j + 1 < senses.length; j++) {
      let length = 0;
      while (words[i + length]?.stem && words[i + length].stem === senses[j + length]?.stem) length++;
      most = Math.max(most, length);
    }
    pairs += Number(most > 1);
    longest = Math.max(longest, most);
  }
  return { pairs: pairs / words.length, longest };
}

/** The share of neighbouring terms that are within two key words of each other in the sentence too. */
function neighbours({ cue: { terms }, hits, trace }: Match): number {
  const keys = hits.filter((_, i) => isContent(trace.senses[i]));
  const together = (a: Term, b: Term) =>
    keys.some((hit, i) => hit & a.bit && (keys[i + 1] | keys[i + 2] | keys[i - 1]) & b.bit);
  return terms.length < 2
    ? -1
    : sumOf(terms.slice(1).keys(), (i) => together(terms[i], terms[i + 1])) / (terms.length - 1);
}

/** By rarity, the share of a text's own words that the question has; -1 if it has none. */
function asked({ cue }: Match, trace: Trace | undefined): number {
  const keys = trace?.senses.filter(isContent) ?? [];
  return keys.length === 0 ? -1 : sumOf(keys, (key) => (cue.maskOf(key.text) ? rarity(key) : 0)) / sumOf(keys, rarity);
}

/** The share of the words before a colon or a dash that the question has; -1 if it has no such label. */
function labelAsked({ trace: { senses }, hits }: Match): number {
  const end = senses.slice(0, 8).findIndex(({ text }, i) => i > 0 && /^[:–—-]$/.test(text));
  const keys = [...senses.slice(0, Math.max(0, end)).keys()].filter((i) => isContent(senses[i]));
  return keys.length === 0 ? -1 : sumOf(keys, (i) => hits[i] > 0) / keys.length;
}

const softly = (m: Match, mask: number) =>
  sumOf(m.cue.terms.entries(), ([i, { bit }]) => m.scale.weights[i] * (exactly(mask) & bit ? 1 : m.nearness[i] ** 2)) /
  m.scale.total;
const gistNear = (m: Match, trace: Trace | undefined) => (trace ? dot(m.scale.gist, trace.gist) : -1);
const leastNear = (m: Match, terms: Term[]) => Math.min(1, ...terms.map(({ word }) => m.nearnessOf(word)));
const heaviest = (m: Match, terms: Term[]) => maxOf(terms, (term) => m.weightOf([term]));

export const WORD_SIGNALS: SignalList<Match> = {
  ...questionSignals((m: Match) => m.question),
  'question: terms': (m) => m.cue.terms.length,
  'question: weight': (m) => m.scale.total,
  'question: share never read': (m) => m.weightOf(m.cue.terms.filter((_, i) => m.scale.reach[i] === 0)) / m.scale.total,
  'question: was respelt': (m) => m.cue.terms.some(({ word, sense }) => sense !== word.sense),
  'size of the field': (m) => Math.log10(m.scale.size),
  'is told': (m) => m.trace.source.kind === 'told',
  'is from school': (m) => m.scale.field === 'school',
  'is from the dictionary': (m) => m.scale.field === 'dictionary',
  'is an item': (m) => m.trace.role === Role.item,
  'is code': (m) => m.trace.role === Role.code,
  'is a row': (m) => m.trace.role === Role.row,
  'retrieval score': (m) => m.score,
  'share in the sentence': (m) => m.share(m.own),
  'exact share in the sentence': (m) => m.share(exactly(m.own)),
  'share by meaning': (m) => softly(m, m.own),
  'share by meaning, with headings': (m) => softly(m, m.own | m.above),
  'share by meaning, nearby': (m) => softly(m, m.nearby),
  'gist of the sentence': (m) => gistNear(m, m.trace),
  'gist of its heading': (m) => gistNear(m, m.trace.heading),
  'gist of the sentence and what it stands under': (m) =>
    gistNear(m, m.trace) + 0.5 * gistNear(m, m.trace.parent ?? m.trace),
  'weight in the sentence': (m) => m.share(m.own) * m.scale.total,
  'share in headings': (m) => m.share(m.above),
  "share in the source's name": (m) => m.share(m.title),
  'share with headings': (m) => m.share(m.own | m.above),
  'share beyond the headings': (m) => m.share(m.own | m.above) - m.share(m.above),
  'share in the sentence before': (m) => m.share(m.before),
  'share in the sentence after': (m) => m.share(m.after),
  'share nearby': (m) => m.share(m.nearby),
  'share that the next sentence adds': (m) => m.share(m.nearby | m.after) - m.share(m.nearby),
  'share in its list': (m) => m.share(m.list),
  'share in its section': (m) => m.share(m.anywhere | m.section),
  'share in its own heading': (m) => m.share(m.trace.heading ? m.cue.masks[m.trace.heading.engram] : 0),
  'share with its list': (m) => m.share(m.own | m.above | m.list),
  'its heading is the question': (m) => asked(m, m.trace.heading) * m.share(m.above),
  'its label was asked': labelAsked,
  'rivals in its source': (m) => m.company.source,
  'rivals in its section': (m) => m.company.section,
  'place in the prose of its section': (m) => m.trace.placeInProse,
  'leads in code': (m) => m.trace.list.length > 0 && m.trace.traces.memory.tags.role[m.trace.list[0]] === Role.code,
  'share anywhere near': (m) => m.share(m.anywhere),
  "share of the paragraph's terms": (m) => m.share(m.own | m.above) / (m.share(m.anywhere) || 1),
  'terms that it lacks': (m) => m.lacking(m.own).length,
  'terms lacking nearby': (m) => m.lacking(m.nearby).length,
  'weight lacking anywhere near': (m) => m.weightOf(m.lacking(m.anywhere)),
  'heaviest term that it lacks': (m) => heaviest(m, m.lacking(m.own | m.above)),
  'heaviest term lacking anywhere near': (m) => heaviest(m, m.lacking(m.anywhere)),
  'heaviest term that it has': (m) =>
    maxOf(m.cue.terms, (term) => (exactly(m.own) & term.bit ? m.weightOf([term]) : 0)),
  'farthest term lacking nearby': (m) => leastNear(m, m.lacking(m.nearby)),
  'farthest noun lacking nearby': (m) => leastNear(m, m.lacking(m.nearby, is(/NOUN/))),
  'nouns lacking': (m) => m.weightOf(m.lacking(m.own | m.above, is(/NOUN/))),
  'verbs lacking': (m) => m.weightOf(m.lacking(m.own, is(/VERB/))),
  'adjectives lacking': (m) => m.weightOf(m.lacking(m.nearby, is(/AD[JV]/))),
  'names lacking': (m) => m.weightOf(m.lacking(m.own | m.above, is(/PROPN/))),
  'names lacking anywhere near': (m) => m.weightOf(m.lacking(m.anywhere, is(/PROPN/))),
  'numbers lacking': (m) => m.lacking(m.own | m.above, isNumber).length,
  "nearness to the question's verb": (m) => m.nearnessOf(m.question.words.findLast(({ pos }) => pos === 'VERB')),
  "nearness to the question's root": (m) => m.nearnessOf(m.question.root),
  "nearness to the question's subject": (m) => m.nearnessOf(m.question.subject),
  'nearness to the sort wanted': (m) => m.nearnessOf(m.question.focus),
  'nearness to the last term': (m) => m.nearness.at(-1) ?? -1,
  'share within 4 words': (m) => closest(m, 4),
  'share within 10 words': (m) => closest(m, 10),
  'pairs of words shared': (m) => runs(m).pairs,
  'longest run shared': (m) => runs(m).longest,
  'terms that stay neighbours': neighbours,
  'place of the first term': (m) => m.hits.findIndex(Boolean),
  'share of it that was asked': (m) => asked(m, m.trace),
  'share of its heading that was asked': (m) => asked(m, m.trace.heading),
  'share of its lead-in that was asked': (m) => (m.trace.parent === m.trace.heading ? -1 : asked(m, m.trace.parent)),
  'share of the sentence before that was asked': (m) => (m.before ? asked(m, m.trace.before) : -1),
  length: (m) => m.hits.length,
  'new words': (m) => m.news.length,
  'new names': (m) => sumOf(m.trace.senses.entries(), ([i, sense]) => !m.hits[i] && isName(sense, i)),
  'new numbers': (m) => sumOf(m.news, ({ stem }) => /^\d/.test(stem)),
  'new dates': (m) => sumOf(m.news, isDate),
  'has money': (m) => /\p{Sc}/u.test(m.trace.text),
  'has a label': (m) => /^[^:]{1,40}: /.test(m.trace.text),
  'place in its paragraph': (m) => m.trace.engram - m.trace.paragraph[0],
  'length of its paragraph': (m) => m.trace.paragraph[1] - m.trace.paragraph[0],
  'place under its heading': (m) => (m.trace.parent ? Math.min(20, m.trace.engram - m.trace.parent.engram) : -1),
  'length of its list': (m) => m.trace.list.length,
  'ends in a colon': (m) => m.trace.text.endsWith(':'),
  'is a question': (m) => m.trace.text.endsWith('?'),
  'is unfinished': (m) => isWord(m.trace.text.at(-1) ?? ''),
  'opens with a pronoun': (m) => /^(it|its|he|his|she|her|they|their|this|these|that)$/.test(m.trace.senses[0]?.lower),
  'says I': (m) => says(m, /^(i|my|me|we|our)$/),
  'says you': (m) => says(m, /^(you|your)$/),
  'is negated': (m) => says(m, /^(not|n't|never|no)$/),
};

export const COMPARED_WORD_SIGNALS = [
  'retrieval score',
  'share in the sentence',
  'share by meaning',
  'share by meaning, with headings',
  'gist of the sentence',
  'gist of the sentence and what it stands under',
  'share in headings',
  'share nearby',
  'share anywhere near',
  'share within 10 words',
  'pairs of words shared',
  'share of its heading that was asked',
  'share in its section',
  'share with its list',
  'its heading is the question',
];
