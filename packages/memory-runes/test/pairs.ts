import { readFileSync } from 'node:fs';
import { openRunes } from '../src/index.ts';

/** Inscribes each labelled pair in a scope of its own, so that the index's search for rivals is measured too. */
export function measurePairs(file: string | URL) {
  const runes = openRunes({ path: ':memory:' });
  const pairs = readFileSync(file, 'utf8')
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith('#'))
    .map((line, i) => {
      const [label, older, newer] = line.split(' | ');
      const scope = runes.within(`pair ${i}`);
      scope.inscribe({ text: older });
      const flagged = scope.inscribe({ text: newer }).conflicts.some(({ severity }) => severity === 'high');
      return { line, conflict: label === 'yes', flagged };
    });
  runes.close();
  const lines = (conflict: boolean, flagged: boolean) =>
    pairs.filter((pair) => pair.conflict === conflict && pair.flagged === flagged).map(({ line }) => line);
  const [caught, missed, wronglyFlagged] = [lines(true, true).length, lines(true, false), lines(false, true)];
  return {
    pairs: pairs.length,
    caught,
    precision: caught / (caught + wronglyFlagged.length),
    recall: caught / (caught + missed.length),
    wronglyFlagged,
    missed,
  };
}
