import { inflateSync } from 'node:zlib';
import { type Image, InputError, MAX_PIXELS, type Sound } from '@brain/mind';
import { messageOf } from '../errors.ts';

const PNG_SIGNATURE = '89504e470d0a1a0a';
const JPEG_SIGNATURE = 'ffd8ff';
/** PCM, float, A-law, µ-law, and the extensible header that wraps the first two. */
const WAV_FORMATS = { pcm: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe };

function bufferOf(what: string, bytes: Uint8Array): Buffer {
  if (bytes.length === 0) throw new InputError(`the ${what} file is empty`);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function decoding<Result>(format: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`the ${format} file is damaged or cut short: ${messageOf(cause)}`, { cause });
  }
}

async function orientationOf(exif: Uint8Array): Promise<number | undefined> {
  const { default: readExif } = await import('exif-reader');
  try {
    // jpeg-js leaves the last byte of the "Exif" signature on the block.
    return readExif(Buffer.from(exif.subarray(1))).Image?.Orientation;
  } catch {
    // Viewers show a photo with damaged metadata as it is stored.
    return undefined;
  }
}

/** A camera stores its pixels as the sensor lay, and notes in EXIF's orientation, from 1 to 8, how to turn them. */
function upright({ width, height, data }: Image & { data: Uint8Array }, orientation = 1): Image {
  const [mirrored, flipped, transposed] = [
    [2, 3, 7, 8],
    [3, 4, 6, 7],
    [5, 6, 7, 8],
  ].map((cases) => cases.includes(orientation));
  if (!mirrored && !flipped && !transposed) return { width, height, data };
  const stored = new Uint32Array(data.buffer, data.byteOffset, width * height);
  const turned = new Uint32Array(stored.length);
  for (let y = 0; y < height; y++) {
    const row = (flipped ? height - 1 - y : y) * width;
    for (let x = 0; x < width; x++)
      turned[transposed ? x * height + y : y * width + x] = stored[row + (mirrored ? width - 1 - x : x)];
  }
  return {
    ...(transposed ? { width: height, height: width } : { width, height }),
    data: new Uint8Array(turned.buffer),
  };
}

/**
 * A small file can declare a huge image, or unpack to far more than it declares, which pngjs checks only if it is not
 * interlaced. This refuses both, and drops any bytes after the last chunk: viewers ignore those, and pngjs refuses them.
 */
function boundedPng(file: Buffer): Buffer {
  const packed: Buffer[] = [];
  let [at, mostBytes, type] = [8, 0, ''];
  while (type !== 'IEND') {
    type = file.toString('latin1', at + 4, at + 8);
    const data = file.subarray(at + 8, at + 8 + file.readUInt32BE(at));
    at += 12 + data.length;
    if (type === 'IDAT') packed.push(data);
    if (type !== 'IHDR') continue;
    const [width, height] = [data.readUInt32BE(0), data.readUInt32BE(4)];
    if (width * height === 0) throw new Error('it has no pixels');
    if (width * height > MAX_PIXELS) {
      throw new InputError(`the image has ${width} × ${height} pixels, over the limit of ${MAX_PIXELS / 1e6} million`);
    }
    // A pixel takes at most 8 bytes, and each row of each pass, which holds a pixel at least, one more.
    mostBytes = data[12] ? 9 * width * height : 0;
  }
  if (mostBytes > 0) inflateSync(Buffer.concat(packed), { maxOutputLength: mostBytes });
  return file.subarray(0, at);
}

export async function decodeImage(bytes: Uint8Array): Promise<Image> {
  const buffer = bufferOf('image', bytes);
  const start = buffer.toString('hex', 0, 8);
  if (start.startsWith(JPEG_SIGNATURE)) {
    const { default: jpeg } = await import('jpeg-js');
    const image: Image & { data: Uint8Array; exifBuffer?: Uint8Array } = decoding('JPEG', () =>
      jpeg.decode(buffer, { useTArray: true, maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: 1024 }),
    );
    return upright(image, image.exifBuffer && (await orientationOf(image.exifBuffer)));
  }
  if (start !== PNG_SIGNATURE) throw new InputError('the image is not a PNG or JPEG file; convert it to one of those');
  const { PNG } = await import('pngjs');
  return decoding('PNG', () => PNG.sync.read(boundedPng(buffer)));
}

/** Mixes the channels into one. */
export async function decodeSound(bytes: Uint8Array): Promise<Sound> {
  const buffer = bufferOf('sound', bytes);
  if (buffer.toString('latin1', 8, 12) !== 'WAVE')
    throw new InputError('the sound is not a WAV file; convert it to one');
  // Node gives this UMD package as a default export, and bundlers give its names.
  const loaded = await import('wavefile');
  const { WaveFile } = loaded.default ?? loaded;
  return decoding('WAV', () => {
    const wav = new WaveFile(buffer);
    const { audioFormat, numChannels, sampleRate, subformat } = wav.fmt as WavFormat;
    if (!Object.values(WAV_FORMATS).includes(audioFormat)) {
      throw new InputError(`the WAV file is compressed (format ${audioFormat}); save it as PCM`);
    }
    if (audioFormat === WAV_FORMATS.aLaw) wav.fromALaw();
    if (audioFormat === WAV_FORMATS.muLaw) wav.fromMuLaw();
    const interleaved =
      audioFormat === WAV_FORMATS.extensible && subformat[0] === WAV_FORMATS.float
        ? floatsOf(wav)
        : wav.getSamples(true, Float64Array);
    const samples = new Float32Array(Math.floor(interleaved.length / numChannels));
    for (let i = 0; i < samples.length * numChannels; i++) samples[Math.floor(i / numChannels)] += interleaved[i];
    return { sampleRate, samples };
  });
}

interface WavFormat {
  audioFormat: number;
  numChannels: number;
  sampleRate: number;
  bitsPerSample: number;
  subformat: number[];
}

/** wavefile takes every extensible header for integers, and ffmpeg writes floats under one. */
function floatsOf({ fmt, data }: { fmt: object; data: object }): Float32Array | Float64Array {
  const { buffer } = new Uint8Array((data as { samples: Uint8Array }).samples);
  const Floats = (fmt as WavFormat).bitsPerSample === 64 ? Float64Array : Float32Array;
  return new Floats(buffer, 0, Math.floor(buffer.byteLength / Floats.BYTES_PER_ELEMENT));
}
