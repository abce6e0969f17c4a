import { codePoint } from 'dingbat-to-unicode';

const DINGBATS = /^(symbol|webdings|wingdings( [23])?)$/i;

/** Text as its font draws it. In Symbol an "m" is a μ, so reading the letter would turn 5 μg into 5 mg. */
export function inFont(text: string, font = ''): string {
  if (!DINGBATS.test(font)) return text;
  // Office also keeps these fonts' characters in the private range from F000.
  return text.replace(
    /[!-\xff\uf020-\uf0ff]/g,
    (letter) => codePoint(font, letter.charCodeAt(0) & 0xff)?.string ?? '\ufffd',
  );
}
