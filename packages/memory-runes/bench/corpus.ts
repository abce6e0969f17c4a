import { readFileSync } from 'node:fs';
import { openRunes } from '../src/index.ts';

/** `count` sentences from text files, repeated with a number if there are too few. */
export function sentences(files: string[], count: number): string[] {
  const all = files.flatMap((file) => readFileSync(file, 'utf8').split(/(?<=[.!?])\s+|\n+/));
  const distinct = [...new Set(all.map((text) => text.trim()))].filter((text) => text.length > 30 && text.length < 500);
  if (distinct.length === 0) throw new Error('name one or more text files');
  return Array.from({ length: count }, (_, i) => {
    const round = Math.floor(i / distinct.length);
    return distinct[i % distinct.length] + (round > 0 ? ` (${round})` : '');
  });
}

/** An export of these texts in threads of 20, each old enough to rise and with three recalls acted on. */
export function exportOf(texts: string[], now: number): string {
  const day = 86_400_000;
  let time = now - 20 * day;
  const runes = openRunes({ path: ':memory:', clock: () => time });
  const { id } = runes.inscribe({ text: 'template' });
  for (let i = 0; i < 3; i++, time += day) runes.actOn([id]);
  const [header, template] = runes
    .export()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  runes.close();
  const lines = texts.map((text, i) => ({
    ...template,
    id: i.toString(16).padStart(16, '0'),
    text,
    thread: `t${Math.floor(i / 20)}`,
  }));
  return [{ ...header, runes: texts.length }, ...lines].map((line) => JSON.stringify(line)).join('\n');
}

/** Milliseconds that `work` takes on each input. */
export async function timeEach<Input>(inputs: Input[], work: (input: Input) => unknown) {
  const times: number[] = [];
  for (const input of inputs) {
    const start = performance.now();
    await work(input);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => Number(times[Math.ceil(share * times.length) - 1].toFixed(2));
  return { median: at(0.5), p99: at(0.99) };
}

/** Every so many of `texts`, `count` in all. */
export const spread = (texts: string[], count: number) =>
  Array.from({ length: count }, (_, i) => texts[Math.floor((i * texts.length) / count)]);

export const firstWords = (text: string, count: number) => text.split(' ').slice(0, count).join(' ');
