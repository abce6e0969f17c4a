/** Runs of white space as one space, without the invisible characters that would split a word. */
export function tidy(text: string): string {
  return text
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** Ten to the third must not become 103, nor the 1st become anything else. */
export function raised(text: string): string {
  if (!/^[-−]?\d+$/.test(text)) return text;
  return text.replace(/./g, (character) => SUPERSCRIPTS[Number(character)] ?? '⁻');
}

export const BULLET = /^\s*(?:[-*+–]\s+|[•◦▪▫‣●○■▶►▸➢➤❖\uf076\uf0a7\uf0b7\uf0d8\uf0fc]\s*|\(?\d{1,3}[.)]\s+)(?=\S)/;

const STARTS_IN_LOWER_CASE = /^(?!\(?\w\) )[("“‘']?\p{Ll}/u;
const ENDS_A_SENTENCE = /[.!?…。:][)\]"”’']*$/;
const ENDS_UNFINISHED =
  /(?:[,;(–—-]|\b(?:an?|the|of|in|on|at|to|by|for|from|with|and|or|as|that|is|are|was|were|Mr\.|Mrs\.|Ms\.|Dr\.|St\.))$/;
export const LABELLED = /^[^\s:.]+(?: [^\s:.]+){0,3}: \S/;

/** A line that is not this full, even with the next word on it, was ended by its author. */
const FULL_LINE = 0.75;

export const endsSentence = (line: string) => ENDS_A_SENTENCE.test(line.slice(-8));
export const startsInLowerCase = (line: string) => STARTS_IN_LOWER_CASE.test(line);
/** The stop after a title such as "Dr." is not one. */
const holdsFullStop = (line: string) => /(?:(?<!\b\p{Lu}\p{Ll}{0,2})[.!?][)\]"”’']* |[.!?。][)\]"”’']*$)/u.test(line);
const unfinished = (line: string) => ENDS_UNFINISHED.test(line.slice(-8));

/**
 * Joins consecutive lines into paragraphs. A line break is a hard wrap unless it falls where no full stop would
 * keep two statements apart: after a title, or between notes written one to a line.
 */
export function unwrap(rawLines: string[]): string[] {
  const lines = rawLines.map(tidy).filter(Boolean);
  if (lines.length < 2) return lines;
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  const notes = !lines.some(holdsFullStop);
  const allLowerCase = lines.every(startsInLowerCase);

  const continues = (line: string, next: string, opensStatement: boolean): boolean => {
    if (unfinished(line) || endsSentence(line)) return !notes || !line.endsWith(':');
    if (LABELLED.test(line) && LABELLED.test(next)) return false;
    if (notes) return startsInLowerCase(next) && !allLowerCase;
    if (startsInLowerCase(next) || !opensStatement || holdsFullStop(line)) return true;
    return line.length + 1 + next.split(' ', 1)[0].length >= FULL_LINE * width;
  };

  const paragraphs = [lines[0]];
  let opensStatement = true;
  for (let i = 1; i < lines.length; i++) {
    const line = lines[i - 1];
    const joined = continues(line, lines[i], opensStatement);
    if (joined) paragraphs[paragraphs.length - 1] += (/\S[-–—]$/.test(line.slice(-2)) ? '' : ' ') + lines[i];
    else paragraphs.push(lines[i]);
    opensStatement = !joined || endsSentence(line);
  }
  return paragraphs;
}
