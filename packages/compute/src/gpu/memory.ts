/** Lays arrays out in pages. A page is one allocation, and on WebGPU one binding. */
import { BackendError } from '../errors.ts';

const ELEMENT_BYTES = { f32: 4, u32: 4, u16: 2, u8: 1 };
export type Element = keyof typeof ELEMENT_BYTES;
export type HostArray = Float32Array | Uint32Array | Uint16Array | Uint8Array;

/** A cache line, so that a warp's 32 neighbouring loads are one transaction. */
const LINE_BYTES = 128;
/** Drivers stage a copy in host memory, so a long one goes in parts. */
export const TRANSFER_BYTES = 2 ** 26;

export type Range = readonly [from: number, to: number];

export interface Page {
  /** WGSL keeps atomic and plain words in separate bindings. */
  atomic: boolean;
  bytes: number;
}

/** An array of `count` elements. It has `perPage` of them in each page from `firstPage` on, each time at `offset`. */
export interface Column {
  type: Element;
  atomic: boolean;
  count: number;
  firstPage: number;
  perPage: number;
  offset: number;
}

/** Host bytes, and their place on the device. */
export interface Transfer {
  page: number;
  offset: number;
  bytes: Uint8Array;
}

export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;
export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export class Memory {
  readonly pages: Page[] = [];
  readonly #pageBytes: number;

  constructor(pageBytes: number) {
    this.#pageBytes = pageBytes;
  }

  /**
   * Arrays of equal length that are used together. A table larger than a page is cut across all of its arrays, so that
   * a run of rows needs one page however many arrays there are. `packed` leaves no gaps between the arrays.
   */
  table(count: number, types: readonly Element[], { atomic = false, packed = false } = {}): Column[] {
    const sizes = (rows: number) => types.map((type) => roundUp(rows * ELEMENT_BYTES[type], packed ? 4 : LINE_BYTES));
    const columns = (firstPage: number, start: number, perPage: number) => {
      let end = start;
      return sizes(perPage).map((bytes, i) => {
        end += bytes;
        return { type: types[i], atomic, count, firstPage, perPage, offset: end - bytes };
      });
    };
    const rows = Math.max(1, count);
    const bytes = roundUp(sum(sizes(rows)), LINE_BYTES);
    if (bytes <= this.#pageBytes) {
      let page = this.pages.findIndex((own) => own.atomic === atomic && own.bytes + bytes <= this.#pageBytes);
      if (page < 0) page = this.pages.push({ atomic, bytes: 0 }) - 1;
      this.pages[page].bytes += bytes;
      return columns(page, this.pages[page].bytes - bytes, rows);
    }
    const most = Math.floor(this.#pageBytes / sum(sizes(LINE_BYTES))) * LINE_BYTES;
    if (most === 0) throw new BackendError(`${types.length} arrays do not fit a binding of ${this.#pageBytes} bytes`);
    const perPage = roundUp(count / Math.ceil(count / most), LINE_BYTES);
    const firstPage = this.pages.length;
    for (let row = 0; row < count; row += perPage) this.pages.push({ atomic, bytes: sum(sizes(perPage)) });
    return columns(firstPage, 0, perPage);
  }
}

/** The elements of a column that lie in each of its pages. */
export function pageRanges({ count, perPage }: Column): Range[] {
  return Array.from({ length: Math.ceil(count / perPage) }, (_, i) => [
    i * perPage,
    Math.min(count, (i + 1) * perPage),
  ]);
}

/** The copies that move `values` to or from a column, from its element `start` on. */
export function transfers(column: Column, start: number, values: HostArray): Transfer[] {
  const { type, count, firstPage, perPage, offset } = column;
  const end = start + values.length;
  if (start < 0 || end > count) throw new RangeError(`elements ${start} to ${end} are not all among ${count}`);
  const size = ELEMENT_BYTES[type];
  const parts: Transfer[] = [];
  for (let at = start; at < end; ) {
    const length = Math.min(end - at, perPage - (at % perPage), TRANSFER_BYTES / size);
    const bytes = new Uint8Array(values.buffer, values.byteOffset + (at - start) * size, length * size);
    parts.push({ page: firstPage + Math.floor(at / perPage), offset: offset + (at % perPage) * size, bytes });
    at += length;
  }
  return parts;
}

/** Joins the copies of consecutive parts of one host array wherever they also touch on the device. */
export function joined(parts: readonly Transfer[]): Transfer[] {
  const result: Transfer[] = [];
  for (const part of parts) {
    const last = result.at(-1);
    const length = (last?.bytes.length ?? 0) + part.bytes.length;
    if (last?.page === part.page && last.offset + last.bytes.length === part.offset && length <= TRANSFER_BYTES) {
      last.bytes = new Uint8Array(last.bytes.buffer, last.bytes.byteOffset, length);
    } else result.push({ ...part });
  }
  return result;
}
