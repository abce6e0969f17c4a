import { arrayOf, type TypedArray } from '@brain/sparse';
import { stemOf } from '../senses/tokens.ts';

/** Cells named by strings. A cell keeps its index until it is released, and cell 0 has the empty name. */
class NamedCells {
  private index: Map<string, number> | undefined;
  private free: number[] = [];

  constructor(readonly names: string[] = ['']) {}

  get size(): number {
    return this.indexed().size;
  }

  /** The cell of that name, or 0. */
  find(name: string): number {
    return this.indexed().get(name) ?? 0;
  }

  add(name: string): number {
    const index = this.indexed();
    const cell = this.free.pop() ?? this.names.length;
    // A substring would keep the whole document that it was cut from alive.
    this.names[cell] = ` ${name}`.slice(1);
    index.set(this.names[cell], cell);
    return cell;
  }

  keepOnly(used: Uint8Array): void {
    for (let cell = 1; cell < this.names.length; cell++) if (!used[cell]) this.names[cell] = '';
    this.index = undefined;
  }

  private indexed(): Map<string, number> {
    if (this.index) return this.index;
    this.index = new Map();
    this.free = [];
    for (let cell = 1; cell < this.names.length; cell++) {
      if (this.names[cell]) this.index.set(this.names[cell], cell);
      else this.free.push(cell);
    }
    return this.index;
  }
}

const pack = (cells: NamedCells) => new TextEncoder().encode(JSON.stringify(cells.names));
const unpack = (bytes: Uint8Array) => new NamedCells(JSON.parse(new TextDecoder().decode(bytes)));

/** A word cell for each token as written, with the space before it, and a stem cell that the forms of a word share. */
export class Lexicon {
  constructor(
    readonly words = new NamedCells(),
    readonly stems = new NamedCells(),
    /** By word cell; 0 for those that cue nothing. */
    readonly stemCells: number[] = [0],
  ) {}

  static fromArrays(arrays: Record<string, TypedArray>): Lexicon {
    return new Lexicon(
      unpack(arrayOf(arrays, 'lexicon.words', Uint8Array)),
      unpack(arrayOf(arrays, 'lexicon.stems', Uint8Array)),
      Array.from(arrayOf(arrays, 'lexicon.stemCells', Uint32Array)),
    );
  }

  toArrays(): Record<string, TypedArray> {
    return {
      'lexicon.words': pack(this.words),
      'lexicon.stems': pack(this.stems),
      'lexicon.stemCells': Uint32Array.from(this.stemCells),
    };
  }

  /** The word cell of a form, which is recruited if it is new. */
  meet(form: string): number {
    const known = this.words.find(form);
    if (known) return known;
    const cell = this.words.add(form);
    const stem = stemOf(form.trimStart());
    this.stemCells[cell] = stem ? this.stems.find(stem) || this.stems.add(stem) : 0;
    return cell;
  }

  /** Releases every other word cell, and the stems that only those had. */
  keepOnly(usedWords: Uint8Array): void {
    const usedStems = new Uint8Array(this.stems.names.length);
    this.stemCells.forEach((stem, word) => {
      if (usedWords[word]) usedStems[stem] = 1;
      else this.stemCells[word] = 0;
    });
    this.words.keepOnly(usedWords);
    this.stems.keepOnly(usedStems);
  }
}
