import { americanised, basesOf, fold, isWord, NUMBER_WORDS, tagsOf, wordSet } from '@brain/text';

/** Penn Treebank tags, with BE, HAVE and DO for those verbs, NOT for negation and PUNCT for all punctuation. */
export type Tag = string;

/** A tag that a word can take, and how unusual that is for it. */
export type Reading = readonly [tag: Tag, cost: number];

const CLOSED: [Tag, ReadonlySet<string>][] = [
  ['BE', wordSet("be am is are was were been being 're 'm")],
  ['HAVE', wordSet("have has had having 've")],
  ['DO', wordSet('do does did')],
  ['MD', wordSet("can cannot ca could will wo would shall should may might must 'll 'd")],
  ['NOT', wordSet("not n't never")],
  ['DT', wordSet('a an the these those this each every some any no all both another either neither')],
  ['PRP$', wordSet('my your his its our their')],
  ['PRP', wordSet('i me you he him she it we us they them itself himself herself themselves myself yourself')],
  ['WH', wordSet('what which who whom whose when where why how')],
  ['CC', wordSet('and or but nor &')],
  ['TO', wordSet('to')],
  ['EX', wordSet('there')],
  ['IN', wordSet('of in on at by for from with as about into over under after before than because if while that')],
  ['CD', wordSet('hundred thousand million billion trillion dozen')],
];

const SUFFIXES: [RegExp, Tag[]][] = [
  [/ly$/, ['RB', 'JJ']],
  [/ing$/, ['VBG', 'NN']],
  [/ed$/, ['VBN', 'VBD', 'JJ']],
  [/(al|ic|ive|ous|ble|ary|ar|ful|less|oid)$/, ['JJ', 'NN']],
  [/[^su]s$/, ['NNS', 'VBZ']],
];

function openTags(word: string): Tag[] | undefined {
  const tags = new Set(tagsOf(word)?.filter((tag) => /^(NNS?|VB.?|JJ.?|RB.?|IN|RP|UH)$/.test(tag)));
  for (const base of basesOf(word)) {
    const known = tagsOf(base) ?? [];
    const verb = known.includes('VB') || known.includes('VBP');
    if (/[^s]s$/.test(word) && known.includes('NN') && !(verb && known[0].startsWith('VB'))) tags.add('NNS');
    if (/[^s]s$/.test(word) && verb) tags.add('VBZ');
    if (/ed$/.test(word) && verb) tags.add('VBD').add('VBN');
    if (/ing$/.test(word) && verb) tags.add('VBG');
  }
  return tags.size > 0 ? [...tags] : undefined;
}

/** `opens` is whether a capital would be there anyway, as at the start of a sentence. */
export function readingsOf(token: string, opens: boolean): Reading[] {
  const word = fold(token);
  if (word === "'s")
    return [
      ['POS', 0],
      ['BE', 1.5],
    ];
  if (!isWord(word) && word !== '&')
    return [[/^_+$/.test(word) ? 'NN' : /^[\p{Sc}%°]$/u.test(word) ? 'SYM' : 'PUNCT', 0]];
  if (/^\p{N}/u.test(word) || /^\d+$/.test(NUMBER_WORDS.get(word) ?? ''))
    return [[/^\d+(st|nd|rd|th)$/.test(word) ? 'JJ' : 'CD', 0]];
  if (token === 'I' && !opens)
    return [
      ['PRP', 0],
      ['NNP', 1.5],
    ];
  const capital = /\p{Lu}/u.test(token);
  const acronym = /\p{Lu}/u.test(token.slice(1));
  const closed = CLOSED.find(([, words]) => words.has(word))?.[0];
  if (closed && !acronym && !(capital && !opens && (closed === 'MD' || word === 'a'))) return [[closed, 0]];
  if (word === 'her')
    return [
      ['PRP$', 0],
      ['PRP', 0.5],
    ];
  const tags = openTags(americanised(word)) ?? openTags(word);
  if (acronym || (capital && (!opens || !tags))) return [['NNP', 0]];
  const costs = new Map<Tag, number>();
  (tags ?? SUFFIXES.find(([suffix]) => suffix.test(word))?.[1] ?? ['NN']).forEach((tag, place) => {
    const cost = place === 0 ? 0 : 1.4 + 0.3 * place;
    const twins = { VB: 'VBP', VBP: 'VB', ...(word.endsWith('ed') && { VBD: 'VBN', VBN: 'VBD' }) }[tag];
    for (const each of twins ? [tag, twins] : [tag])
      if (!costs.has(each)) costs.set(each, cost + (each === tag ? 0 : 0.2));
  });
  return [...costs];
}

/** The cost of one tag after another; the first rule that fits applies, and the rest cost 1. */
const TRANSITIONS: [RegExp, RegExp, number][] = [
  [/^(DT|PRP\$|POS)$/, /^(NN|JJ|CD)/, 0],
  [/^(DT|PRP\$|POS)$/, /^VB[NG]/, 1.8],
  [/^(DT|PRP\$|POS|JJ)$/, /^VB[PZD]?$/, 4.5],
  [/^(DT|PRP\$|POS)$/, /^(IN|RP|PUNCT|END)/, 4],
  [/^JJ/, /^NN/, 0],
  [/^(JJ|POS)/, /^(DT|PRP)/, 3.5],
  [/^JJ/, /^(BE|MD|HAVE|END)/, 2],
  [/^TO$/, /^VB$/, -0.8],
  [/^(TO|IN)$/, /^VB[PZD]$/, 3.5],
  [/^(MD|DO|NOT)$/, /^VB$/, -1],
  [/^(BE|HAVE)$/, /^VBN$/, -0.5],
  [/^BE$/, /^(VBG|JJ)/, 0.2],
  [/^(BE|HAVE|VB.?)$/, /^VB[PZD]?$/, 3.5],
  [/^PRP$/, /^(VB[PZD]?|BE)$/, -0.5],
  [/^PRP$/, /^(NN|POS)/, 3],
  [/^(WH|EX)$/, /^POS$/, 6],
  [/^WH$/, /^VB[ZD]$/, 0.3],
  [/^NN$/, /^VBP$/, 2.5],
  [/^NNS$/, /^VBZ$/, 2.5],
  [/^NN/, /^VB[PZD]?$/, 0.4],
  [/^NNS$/, /^(NN|JJ)/, 3],
  [/^NN/, /^(DT|PRP|JJ|CD)/, 2.5],
  [/^NN/, /^VB[NG]/, 1.4],
  [/^NN/, /^(IN|POS|PUNCT|END|BE)/, 0.3],
  [/^VB/, /^(DT|PRP|RP)/, 0],
  [/^VBN$/, /^IN$/, 0],
  [/^IN$/, /^(DT|NN|PRP|CD)/, 0.3],
  [/^RB/, /^NN/, 2.5],
  [/^CD$/, /^NN/, -0.5],
];

/** Whether the clause still lacks a verb, has one, awaits the verb of a "did" or "can", or may take one. */
const [LACKS, HAS, AWAITS, FREE] = [0, 1, 2, 3];
const OPENERS = wordSet(', ; : ( ) — that because if while although though as since until after before and but or');

function advance(clause: number, tag: Tag, previous: Tag, word: string): [clause: number, cost: number] {
  if (tag === 'MD' || tag === 'DO') return [clause === AWAITS ? HAS : AWAITS, 0];
  if (tag === 'BE' || tag === 'HAVE') return [HAS, 0];
  if (tag === 'VB') {
    if (previous === 'TO') return [clause, 0];
    if (clause === AWAITS) return [HAS, 0];
    return [HAS, previous === 'START' || previous === 'CC' ? 1.5 : 4];
  }
  if (/^VB[PZD]$/.test(tag)) return [HAS, previous === 'START' ? 3 : [0, 2.5, 4, 0][clause]];
  if (clause === HAS && (tag === 'WH' || OPENERS.has(word))) return [FREE, 0];
  return [clause, 0];
}

interface Path {
  tag: Tag;
  clause: number;
  cost: number;
  before?: Path;
}

/** Viterbi over Brill's lexicon. Its state also holds whether the clause has its verb, which a bigram cannot see. */
export class Tagger {
  private readonly transitions = new Map<Tag, Map<Tag, number>>();

  tag(words: readonly string[], readings: readonly Reading[][]): Tag[] {
    let paths: Path[] = [{ tag: 'START', clause: LACKS, cost: 0 }];
    readings.forEach((options, place) => {
      const next: Path[] = [];
      for (const [tag, rarity] of options) {
        for (const before of paths) {
          const [clause, price] = advance(before.clause, tag, before.tag, words[place]);
          const cost = before.cost + rarity + price + this.transition(before.tag, tag);
          const rival = next.find((path) => path.tag === tag && path.clause === clause);
          if (!rival) next.push({ tag, clause, cost, before });
          else if (cost < rival.cost) Object.assign(rival, { cost, before });
        }
      }
      paths = next;
    });
    const isClause = words.length > 2;
    const total = ({ cost, clause, tag }: Path) =>
      cost + this.transition(tag, 'END') + (isClause ? [4, 0, 4.5, 0][clause] : 0);
    const tags: Tag[] = [];
    let path = paths.reduce((best, other) => (total(other) < total(best) ? other : best));
    for (; path.before; path = path.before) tags.push(path.tag);
    return tags.reverse();
  }

  private transition(from: Tag, to: Tag): number {
    const row = this.transitions.get(from) ?? new Map<Tag, number>();
    let cost = row.get(to);
    if (cost === undefined) {
      cost = TRANSITIONS.find(([a, b]) => a.test(from) && b.test(to))?.[2] ?? 1;
      this.transitions.set(from, row.set(to, cost));
    }
    return cost;
  }
}
