/** Writes one task, and notes which pages it touches. A task is the part of a kernel that some of its blocks run. */
import { type Device, type Language, lines, type Place, u32 } from './device.ts';
import { type Cells, COUNTERS, type Layout, type Owner } from './layout.ts';
import type { Column, Range } from './memory.ts';

/** The scratch words in which a block adds up its counts. The rest of a task's scratch follows them. */
const TALLIES = { events: 0, spikes: 1 };
export const FIRST_SCRATCH = 2;
/** 12 KB: under WebGPU's 16, and little enough that a multiprocessor holds all the blocks it has threads for. */
export const MAX_SCRATCH = 3072;
/** Past this many blocks for each that can run at once, a block takes several tiles. */
const MAX_WAVES = 8;
/** WebGPU's limit on one dimension of a dispatch. */
export const MAX_BLOCKS = 65_535;

export interface Task {
  blocks: number;
  pages: ReadonlySet<number>;
  scratchWords: number;
  /** It sees `share`: its block's number within the task. */
  body: string;
}

/** An element of a column. `within` bounds the index, so that pages outside it need not be bound. */
export interface Index {
  code: string;
  within?: Range;
}

export class Writer {
  readonly layout: Layout;
  readonly language: Language;
  readonly #parallelism: number;
  readonly #pages = new Set<number>();
  readonly #constants = new Map<string, string>();
  readonly #tallies = new Map<keyof typeof TALLIES, number>();
  #names = 0;

  constructor(layout: Layout, { language, parallelism }: Device) {
    this.layout = layout;
    this.language = language;
    this.#parallelism = parallelism;
  }

  identifier(): string {
    return `v${this.#names++}`;
  }

  /** Names a value that is worked out once, before the task's loop. */
  constant(code: string): string {
    const name = this.#constants.get(code) ?? this.identifier();
    this.#constants.set(code, name);
    return name;
  }

  place({ type, atomic, count, firstPage, perPage, offset }: Column, { code, within = [0, count] }: Index): Place {
    const pageOf = (element: number) => Math.floor(Math.max(0, Math.min(count - 1, element)) / perPage);
    const first = pageOf(within[0]);
    const last = Math.max(first, pageOf(within[1] - 1));
    for (let page = first; page <= last; page++) this.#pages.add(firstPage + page);
    const common = { type, atomic, offset };
    if (first === last) {
      return {
        ...common,
        page: firstPage + first,
        index: first ? `((${code}) - ${u32(first * perPage)})` : `(${code})`,
      };
    }
    return {
      ...common,
      page: `${u32(firstPage)} + (${code}) / ${u32(perPage)}`,
      index: `((${code}) % ${u32(perPage)})`,
    };
  }

  load(column: Column, index: Index, once = false): string {
    return this.language.load(this.place(column, index), once);
  }

  store(column: Column, index: Index, value: string): string {
    return this.language.store(this.place(column, index), value);
  }

  control(word: number | string, type: 'u32' | 'f32' = 'u32'): string {
    const index: Index = typeof word === 'string' ? { code: word } : { code: u32(word), within: [word, word + 1] };
    return this.constant(this.load({ ...this.layout.control, type }, index));
  }

  /** A word of the spikes that were fired `lag` steps ago. */
  spikes({ ring, firstSlot }: Cells, lag: number | string, word: Index): Place {
    const slots = u32(ring.length);
    const back = typeof lag === 'number' ? u32(lag) : `(${lag})`;
    const slot = `((${this.control(firstSlot)} + tick + ${slots} - ${back}) % ${slots})`;
    const start = `${this.language.wide(slot)} * ${u32(ring[0].perPage)}`;
    const place = this.place(ring[0], word);
    return { ...place, index: `(${typeof lag === 'number' ? this.constant(start) : start} + ${place.index})` };
  }

  counter(word: number): Place {
    return this.place(this.layout.counters, { code: u32(word), within: [word, word + 1] });
  }

  /** Adds to a count of the thread's own, which reaches the owner's counter when the block ends. */
  tally(owner: Owner, what: keyof typeof TALLIES, amount: string): string {
    this.#tallies.set(what, owner.counters + COUNTERS[what]);
    return `${what} += ${amount};`;
  }

  /** The task that runs `body` once for each `tile`. A body that tallies must hold a barrier. */
  finish(tiles: number, scratchWords: number, body: string): Task {
    const { scratch, barrier, atomicAdd } = this.language;
    const blocks = Math.min(tiles, MAX_WAVES * this.#parallelism, MAX_BLOCKS);
    const tallies = [...this.#tallies].map(([what, word]) => ({ what, word, slot: u32(TALLIES[what]) }));
    const reports = tallies.map(
      ({ word, slot }) => `if (thread == ${slot}) {
        let total = ${scratch.load(slot)};
        if (total != 0u) {
          let low = ${atomicAdd(this.counter(word), 'total')} + total;
          if (low < total) { ${atomicAdd(this.counter(word + 1), '1u')}; }
        }
      }`,
    );
    const code = lines(
      ...[...this.#constants].map(([value, name]) => `let ${name} = ${value};`),
      ...tallies.map(({ what, slot }) => `var ${what} = 0u;\nif (thread == ${slot}) { ${scratch.store(slot, '0u')} }`),
      `for (var tile = share; tile < ${u32(tiles)}; tile += ${u32(blocks)}) {\n${body}\n}`,
      ...tallies.map(({ what, slot }) => `if (${what} != 0u) { ${scratch.add(slot, what)}; }`),
      tallies.length > 0 && barrier,
      ...reports,
    );
    return { blocks, pages: this.#pages, scratchWords: FIRST_SCRATCH + scratchWords, body: code };
  }
}
