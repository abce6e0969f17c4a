import { crc32, deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { decodeImage } from '../src/simulation/media.ts';

/** 16 × 8 pixels, white in the top left corner alone. */
const data = Buffer.alloc(4 * 16 * 8).map((_, i) => (i % 4 === 3 || (i % 64 < 16 && i < 256) ? 255 : 0));
const image = { width: 16, height: 8, data };

test.each([
  [1, 16, 'top left'],
  [2, 16, 'top right'],
  [3, 16, 'bottom right'],
  [4, 16, 'bottom left'],
  [5, 8, 'top left'],
  [6, 8, 'top right'],
  [7, 8, 'bottom right'],
  [8, 8, 'bottom left'],
])('a photo of EXIF orientation %i is %i wide, with its first pixel at the %s', async (orientation, width, corner) => {
  const exifBuffer = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, 'hex');
  const seen = await decodeImage(
    jpeg.encode({ ...image, exifBuffer: Buffer.concat([Buffer.from('Exif\0\0'), exifBuffer]) }, 95).data,
  );
  const corners = { 'top left': 0, 'top right': width - 1, 'bottom left': 128 - width, 'bottom right': 127 };
  expect(seen.width).toBe(width);
  expect(Object.keys(corners).filter((name) => seen.data[4 * corners[name]] > 128)).toEqual([corner]);
});

test('bytes after the end of a PNG are passed over', async () => {
  expect((await decodeImage(Buffer.concat([PNG.sync.write(image), Buffer.from('\n')]))).data).toEqual(data);
});

/** One grey pixel, interlaced. */
function interlaced(unpacked) {
  const chunk = (type, body) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
    bytes.writeUInt32BE(body.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from('00000001000000010800000001', 'hex')),
    chunk('IDAT', deflateSync(unpacked)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

test('an interlaced PNG may unpack to no more than its pixels take', async () => {
  expect([...(await decodeImage(interlaced(Buffer.of(0, 77)))).data]).toEqual([77, 77, 77, 255]);
  await expect(decodeImage(interlaced(Buffer.alloc(1e6)))).rejects.toThrow(/damaged.*larger than 9 bytes/);
});
