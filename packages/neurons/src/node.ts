import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { extname } from 'node:path';
import { InputError } from '@brain/compute';
import type { Sink } from './run/rows.ts';

/** NPY wants its header padded to a multiple of 64 bytes. A fixed size lets it be rewritten as rows are added. */
const NPY_HEADER_BYTES = 128;

function npyHeader(rows: number, columns: number): Buffer {
  const text = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`;
  const length = NPY_HEADER_BYTES - 10;
  return Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(length)}\x00${text.padEnd(length - 1)}\n`, 'latin1');
}

/** Streams a recorder to a `.csv` or `.npy` file, which is complete after every advance and closed by `dispose`. */
export function toFile(path: string): Sink {
  const format = extname(path).toLowerCase();
  if (format !== '.csv' && format !== '.npy')
    throw new InputError(`toFile: expected a .csv or .npy path, got "${path}"`);
  let file: number | undefined;
  let width = 0;
  let rows = 0;
  let started = false;
  return {
    open(columns) {
      if (started) throw new InputError(`"${path}" already has a recorder; give each its own file`);
      file = openSync(path, 'w');
      started = true;
      width = columns.length;
      writeFileSync(file, format === '.csv' ? `${columns.join(',')}\n` : npyHeader(0, width));
    },
    write(values) {
      if (file === undefined) throw new InputError(`"${path}" was closed with its run; record to a new file`);
      rows += values.length / width;
      if (format === '.npy') {
        writeFileSync(file, values);
        writeSync(file, npyHeader(rows, width), 0, NPY_HEADER_BYTES, 0);
        return;
      }
      writeFileSync(
        file,
        values.reduce((text, value, i) => `${text}${value}${(i + 1) % width ? ',' : '\n'}`, ''),
      );
    },
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}
