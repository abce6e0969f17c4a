import type { Feeling } from '@brain/language';
import type { Home } from './home.ts';

/** What has happened to the brain that its saved simulation does not yet include. `at` is in epoch milliseconds. */
export type Experience =
  | { type: 'heard'; text: string; question?: boolean; source?: string; feeling?: Feeling; at?: number }
  | { type: 'felt'; event: 'praise' | 'correction'; at?: number }
  | Retraction;

/** `text` finds an episode that was stored with no source. */
type Retraction = { type: 'corrected' | 'forgot'; source: string; text?: string };

const isRetraction = (experience: Experience): experience is Retraction =>
  experience.type === 'corrected' || experience.type === 'forgot';

/** A brain that is only ever used from the command line keeps this many experiences for when it next wakes. */
const MAX_WAITING = 200;

/** Journals experiences, inside a transaction. `awake` is whether a simulation in memory may hold earlier ones. */
export function recordExperiences(home: Home, experiences: Experience[], awake: boolean): void {
  const retracted = new Set<string | undefined>(experiences.filter(isRetraction).map(({ source }) => source));
  if (retracted.size > 0 || home.sizeOfPending('life').entries >= 2 * MAX_WAITING) {
    const waiting = home.pending<Experience>('life').filter(({ change }) => !isRetraction(change));
    for (const [i, { seq, change }] of waiting.entries()) {
      if (i < waiting.length - MAX_WAITING || (change.type === 'heard' && retracted.has(change.source)))
        home.remove(seq);
    }
  }
  // With no simulation awake or saved, the journal was the only place that held what is retracted.
  const hasLived = awake || home.has('life');
  for (const experience of experiences) {
    if (!isRetraction(experience)) home.append('life', { ...experience, at: Date.now() });
    else if (hasLived) home.append('life', experience);
  }
}
