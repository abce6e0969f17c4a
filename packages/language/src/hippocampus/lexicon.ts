import { arrayOf, type TypedArray } from '@brain/sparse';
import { termsOfToken } from '@brain/text';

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
  /** By word cell, the stem cells that it fires. It is filled as words are met. */
  private stemCells: number[][] = [];

  constructor(
    readonly words = new NamedCells(),
    readonly stems = new NamedCells(),
  ) {}

  static fromArrays(arrays: Record<string, TypedArray>): Lexicon {
    const [words, stems] = ['words', 'stems'].map((name) => unpack(arrayOf(arrays, `lexicon.${name}`, Uint8Array)));
    return new Lexicon(words, stems);
  }

  toArrays(): Record<string, TypedArray> {
    return { 'lexicon.words': pack(this.words), 'lexicon.stems': pack(this.stems) };
  }

  /** The word cell of a form, which is recruited if it is new. */
  meet(form: string): number {
    return this.words.find(form) || this.words.add(form);
  }

  /** The cell of a stem, which is recruited if it is new. */
  meetStem(stem: string): number {
    return this.stems.find(stem) || this.stems.add(stem);
  }

  stemsOf(word: number): number[] {
    this.stemCells[word] ??= termsOfToken(this.words.names[word].trimStart()).map((stem) => this.meetStem(stem));
    return this.stemCells[word];
  }

  /** Releases every other cell. */
  keepOnly(usedWords: Uint8Array, usedStems: Uint8Array): void {
    this.words.keepOnly(usedWords);
    this.stems.keepOnly(usedStems);
    this.stemCells = [];
  }
}
