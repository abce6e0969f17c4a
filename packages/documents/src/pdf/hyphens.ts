import { builtInVectors } from '@brain/text';
import { tidy } from '../lines.ts';

export type IsWord = (word: string) => boolean;

/** Knows the words of these lines, and those of English. */
export function wordsIn(lines: string[]): IsWord {
  // The pieces of a broken word stand first and last on their lines, and are no evidence of being words.
  const used = new Set<string>();
  for (const text of lines) {
    const words = text.toLowerCase().match(/\p{L}+(?:-\p{L}+)?/gu) ?? [];
    for (const word of words.slice(1, -1)) used.add(word);
  }
  return (word) => used.has(word.toLowerCase()) || (!word.includes('-') && builtInVectors().has(word));
}

/** Rejoins words that were broken at a line's end. The hyphen stays in "state-run", and goes from "psy-chology". */
export function dehyphenate(texts: string[], isWord: IsWord): string[] {
  const whole = [...texts];
  for (let i = 1; i < whole.length; i++) {
    const head = /(\p{L}+)[-‐]$/u.exec(whole[i - 1].slice(-40))?.[1];
    const [rest, tail] = /^(\p{Ll}+)\S*/u.exec(whole[i]) ?? [];
    if (!head || !rest) continue;
    const compound = isWord(`${head}-${tail}`) || (!isWord(head + tail) && isWord(head) && isWord(tail));
    whole[i - 1] = whole[i - 1].slice(0, -1) + (compound ? '-' : '') + rest;
    whole[i] = whole[i].slice(rest.length);
  }
  return whole;
}

export const joined = (texts: string[]) =>
  tidy(
    texts
      .filter(Boolean)
      .map((text) => (/\S[-–—]$/.test(text.slice(-2)) ? text : `${text} `))
      .join(''),
  );
