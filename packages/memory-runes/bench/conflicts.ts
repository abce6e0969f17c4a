/** Precision and recall of conflict detection: conflicts.ts [FILE of "yes|no | older | newer" lines] */
import { measurePairs } from '../test/pairs.ts';

console.log(measurePairs(process.argv[2] ?? new URL('../test/pairs/held-out.txt', import.meta.url)));
