/** EXIF's orientations for a quarter turn to the right, a half turn, and a quarter turn to the left. */
export const TURNS = [6, 3, 8];
/** A PNG's signature and its first chunk. */
const HEAD_BYTES = 33;

/** The PNG with an EXIF orientation. Tesseract turns it whole for that, where turning it by an angle cuts its ends off. */
export function turnedPng(png: Buffer, orientation: number): Buffer {
  // A big-endian directory with one entry: the tag 0x112, which is one short integer.
  const exif = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, 'hex');
  const chunk = Buffer.concat([Buffer.of(0, 0, 0, exif.length), Buffer.from('eXIf'), exif, Buffer.alloc(4)]);
  chunk.writeUInt32BE(process.getBuiltinModule('node:zlib').crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, HEAD_BYTES), chunk, png.subarray(HEAD_BYTES)]);
}
