import { isKey } from '../answering/cue.ts';
import { holds } from '../answering/trace.ts';
import { LanguageError } from '../errors.ts';
import { type Hippocampus, Role } from '../hippocampus/hippocampus.ts';
import { finish, type Library, type Source } from '../hippocampus/library.ts';
import type { Senses } from '../senses/senses.ts';
import { sentencesOf } from '../senses/sentences.ts';
import { isWord } from '../senses/tokens.ts';
import type { Word } from '../senses/word.ts';
import type { Told } from '../types.ts';
import { Claim, moodOf } from './claim.ts';

export interface TellOptions {
  /** The id of a told fact that this one overrules, whatever their wording. */
  corrects?: string;
}

/** A new fact is compared with at most this many told before it, the latest first, out of this many searched. */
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
    const repeats = parts.map((words) => this.compare(words, insisted, overruled));
    if (overruled.size === 0 && repeats.every(Boolean)) {
      return { source: this.library.sourceOf(repeats[0]).source, sentence: said, status: 'known', corrected: [] };
    }
    while (this.library.has(`told:${++this.count}`));
    const id = `told:${this.count}`;
    finish(this.library.read({ source: id, kind: 'told', blocks: [{ type: 'paragraph', text: sentence }] }));
    const fresh = [...overruled].filter((engram) => !this.memory.tags.muted[engram]);
    this.overrule(this.library.get(id), fresh);
    const corrected = fresh.map((engram) => this.memory.text(engram));
    return {
      source: id,
      sentence: said,
      status: corrected.length > 0 ? 'corrected' : 'learned',
      corrected,
      ...(corrects && { corrects }),
    };
  }

  /** A told fact as `tell` reported it; by default the last that is still held. */
  recount(id?: string): Told | undefined {
    const source = id ? this.library.get(id) : this.library.all().findLast(({ kind }) => kind === 'told');
    if (!source) return undefined;
    const texts = (engrams: Iterable<number>) => Array.from(engrams, (engram) => this.memory.text(engram));
    const corrected = texts(this.overruledBy(source));
    const sentence = texts(this.library.engramsOf(source)).join(' ');
    return { source: source.source, sentence, status: corrected.length > 0 ? 'corrected' : 'learned', corrected };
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
  private compare(words: Word[], insisted: boolean, overruled: Set<number>): number {
    const claim = new Claim(words);
    const verb = words.filter((word) => word.stem === claim.relation);
    const [aboutSubject, aboutRest] = [claim.subject, claim.rest.filter(isKey)].map((keys) =>
      this.sharing([...keys, ...verb]),
    );
    let [same, found] = [0, false];
    const verdicts = [...new Set([...aboutSubject, ...aboutRest])].map((engram) => {
      const old = new Claim(this.senses.tag(this.memory.forms(engram)));
      const verdict = claim.against(old, false);
      if (verdict === 'same') same = engram;
      if (verdict === 'overrules') overruled.add(engram);
      found ||= verdict !== 'beside';
      return { engram, old };
    });
    // "Actually, …" replaces one fact, the latest that it could be about, and not all of its neighbours.
    const meant = insisted && !found ? verdicts.find(({ old }) => claim.against(old, true) === 'overrules') : undefined;
    if (meant) overruled.add(meant.engram);
    return same;
  }

  /** The latest told engrams that all of these words cue. */
  private sharing(words: Word[]): number[] {
    const { lexicon, projections, tags } = this.memory;
    const [rarest = [], ...others] = words
      .map(({ stem }) => projections.personal.row(lexicon.stems.find(stem)).cells)
      .sort((a, b) => a.length - b.length);
    const found: number[] = [];
    for (let i = rarest.length - 1, searched = 0; i >= 0 && found.length < COMPARED && searched < SEARCHED; i--) {
      const engram = rarest[i];
      if (tags.role[engram] === Role.gone || tags.muted[engram]) continue;
      const source = this.library.sourceOf(engram);
      if (source.kind !== 'told') continue;
      searched++;
      if (others.every((row) => holds(row, engram))) found.push(engram);
    }
    return found;
  }
}
