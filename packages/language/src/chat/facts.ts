import { finish } from '@brain/sparse';
import { isWord, judge, Statement, sentencesOf, tokenise, wordsOf } from '@brain/text';
import { LanguageError } from '../errors.ts';
import { type Hippocampus, Role } from '../hippocampus/hippocampus.ts';
import type { Library, Source } from '../hippocampus/library.ts';
import type { Senses } from '../senses/senses.ts';
import { stemOf } from '../senses/tokens.ts';
import type { Citation, Fact, Told } from '../types.ts';
import { moodOf } from './mood.ts';

export interface TellOptions {
  /** The id of a told fact that this one overrules, whatever their wording. */
  corrects?: string;
}

/** A new fact is judged against the told ones that share most with it, of the latest that each of its words cues. */
const COMPARED = 8;
const SEARCHED = 300;

export const INSISTING =
  /^(?:(?:no|nope|wrong|actually|correction|sorry|i mean|i meant|that['’]s wrong|that is wrong)[,.:!]\s+|actually )+/i;

/** Told facts: learning one, seeing what it corrects, and taking it back. */
export class Facts {
  constructor(
    private readonly memory: Hippocampus,
    private readonly library: Library,
    private readonly senses: Senses,
    /** How many have ever been told. An id is never used twice. */
    public count = 0,
  ) {}

  get next(): string {
    let number = this.count + 1;
    while (this.library.has(`told:${number}`)) number++;
    return `told:${number}`;
  }

  tell(text: string, { corrects }: TellOptions = {}): Told {
    if (!isWord(text)) throw new LanguageError('there is nothing to learn: the sentence has no words');
    const said = [...sentencesOf(text)].join(' ');
    const bare = said.replace(INSISTING, '');
    const insisted = bare !== said && isWord(bare);
    const sentence = insisted ? bare[0].toUpperCase() + bare.slice(1) : said;
    const parts = [...sentencesOf(sentence)].map((part) => this.senses.parse(part));
    if (parts.every((words) => moodOf(words) === 'question' && words.at(-1)?.text !== '.')) {
      throw new LanguageError('that is a question; only a statement can be told');
    }
    const named = corrects === undefined ? undefined : this.library.get(corrects);
    if (named && named.kind !== 'told')
      throw new LanguageError(`${corrects} was read, not told, so it cannot be overruled`);
    const overruled = new Set(named ? this.library.engramsOf(named) : []);
    const repeats = [...sentencesOf(sentence)].map((part) => this.compare(part, insisted, overruled));
    if (overruled.size === 0 && repeats.every(Boolean)) {
      const { source } = this.library.sourceOf(repeats[0]);
      return { source, sentence, status: 'known', overrules: [], corrected: [] };
    }
    const source = this.next;
    const fresh = [...overruled].filter((engram) => !this.memory.tags.muted[engram]);
    this.retell({ source, sentence, overrules: fresh.map((engram) => this.cite(engram)) });
    return this.recount(source) as Told;
  }

  retell({ source, sentence, overrules }: Fact): void {
    const engrams = overrules.flatMap((old) =>
      this.library.has(old.source)
        ? [...this.library.engramsOf(this.library.get(old.source))].filter(
            (engram) => this.memory.text(engram) === old.sentence,
          )
        : [],
    );
    finish(this.library.read({ source, kind: 'told', blocks: [{ type: 'paragraph', text: sentence }] }));
    this.count = Math.max(this.count, Number(source.replace('told:', '')));
    this.overrule(this.library.get(source), engrams);
  }

  /** A told fact as `tell` reported it; by default the last that is still held. */
  recount(id?: string): Told | undefined {
    const source = id ? this.library.get(id) : this.library.all().findLast(({ kind }) => kind === 'told');
    if (!source) return undefined;
    const overrules = this.overruledBy(source).map((engram) => this.cite(engram));
    return {
      source: source.source,
      sentence: Array.from(this.library.engramsOf(source), (engram) => this.memory.text(engram)).join(' '),
      status: overrules.length > 0 ? 'corrected' : 'learned',
      overrules,
      corrected: overrules.map(({ sentence }) => sentence),
    };
  }

  private cite(engram: number): Citation {
    return { sentence: this.memory.text(engram), source: this.library.sourceOf(engram).source };
  }

  /** As a source goes, what it overruled speaks again, unless a still later fact overrules them both. */
  release(source: Source): void {
    const engrams = this.overruledBy(source);
    for (const engram of engrams) {
      this.memory.mute(engram, false);
      this.library.sourceOf(engram).correctedBy = undefined;
    }
    if (source.correctedBy) this.overrule(this.library.get(source.correctedBy), engrams);
  }

  private overruledBy({ overrules = [] }: Source): number[] {
    return overrules.filter((engram) => this.memory.tags.role[engram] !== Role.gone);
  }

  private overrule(source: Source, engrams: number[]): void {
    if (engrams.length === 0) return;
    source.overrules = [...(source.overrules ?? []), ...engrams];
    for (const engram of engrams) {
      this.memory.mute(engram, true);
      this.library.sourceOf(engram).correctedBy = source.source;
    }
  }

  /** Adds what the sentence overrules, and returns the engram that already says the same, or 0. */
  private compare(sentence: string, insisted: boolean, overruled: Set<number>): number {
    const words = wordsOf(sentence).join(' ');
    const others = this.sharing(sentence).map((engram) => ({ engram, text: this.memory.text(engram) }));
    const same = others.find(({ text }) => wordsOf(text).join(' ') === words);
    if (same || others.length === 0) return same?.engram ?? 0;
    const newer = new Statement(sentence);
    const judged = others.map(({ engram, text }) => ({ engram, text, ...judge(text, newer) }));
    for (const { engram, verdict } of judged) if (verdict === 'replaces') overruled.add(engram);
    // "Actually, …" replaces one fact, the likeliest, and not all of its neighbours.
    if (insisted && overruled.size === 0) {
      const meant = judged.find(({ text }) => judge(text, `Actually, ${sentence}`).verdict === 'replaces');
      if (meant) overruled.add(meant.engram);
    }
    return 0;
  }

  /** The standing told engrams that share most with a sentence, by the rarity of the words; of equals, the latest. */
  private sharing(sentence: string): number[] {
    const { lexicon, projections, tags } = this.memory;
    const shares = new Map<number, number>();
    for (const stem of new Set(tokenise(sentence).map(stemOf))) {
      const { cells } = projections.personal.row(lexicon.stems.find(stem));
      for (let i = cells.length - 1, searched = 0; i >= 0 && searched < SEARCHED; i--) {
        const engram = cells[i];
        if (tags.role[engram] === Role.gone || tags.muted[engram] || this.library.sourceOf(engram).kind !== 'told')
          continue;
        searched++;
        shares.set(engram, (shares.get(engram) ?? 0) + 1 / Math.log2(2 + cells.length));
      }
    }
    const ranked = [...shares].sort(([a, first], [b, second]) => second - first || b - a);
    return ranked.slice(0, COMPARED).map(([engram]) => engram);
  }
}
