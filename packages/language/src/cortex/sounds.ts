import { hashText, mix } from '@brain/text/maths';
import { chunksOf, evoke, pattern } from './evoke.ts';
import { queueOf, readQueue, withRepeats } from './queue.ts';
import { cellsFor, type Pathways, type Regions } from './regions.ts';
import type { Store } from './store.ts';

const [SOUND, CHUNK] = [11, 12];

/** Hearing runs auditory → phon → sem, and pronouncing the other way. Sounds are any names, such as CMUdict's. */
export class Sounds {
  readonly #regions: Regions;
  readonly #pathways: Pathways<'sounds'>;
  /** The sound that an auditory cell stands for. */
  readonly #names: Record<number, string>;

  constructor(store: Store, regions: Regions) {
    this.#regions = regions;
    this.#pathways = regions.pathways('sounds');
    this.#names = store.json('sounds', () => this.#names) ?? {};
  }

  /** A second pronunciation of a word replaces the first. */
  learn(sounds: readonly string[], concept: number): void {
    const { auditory, phon, projections } = this.#regions;
    const former = cellsFor(phon, chunksOf(this.pronounce(concept), CHUNK));
    if (projections['sem-phon'].fanOut(concept) > 0) {
      for (const cell of former) projections['phon-sem'].remove(cell, concept);
      projections['sem-phon'].removeSources([concept]);
    }
    const chunks = chunksOf(sounds, CHUNK);
    for (const key of chunks) {
      if (auditory.find(key) < 0) this.#pathways.bind('auditory-phon', auditory.recruit(key), phon.recruit(key));
    }
    this.#pathways.bind('phon-sem', pattern(cellsFor(phon, chunks)), concept);
    const cells = withRepeats(sounds).map(([sound, repeat]) => {
      const key = hashText(sound, SOUND);
      if (phon.find(mix(key, repeat)) < 0) {
        this.#pathways.bind('phon-auditory', phon.recruit(mix(key, repeat)), auditory.recruit(key));
        this.#names[auditory.find(key)] = sound;
      }
      return phon.find(mix(key, repeat));
    });
    this.#pathways.bind('sem-phon', concept, queueOf(cells));
  }

  /** The concept cell that these sounds evoke, or −1. */
  hear(sounds: readonly string[]): number {
    const chunks = chunksOf(sounds, CHUNK);
    const phon = this.#pathways.send('auditory-phon', cellsFor(this.#regions.auditory, chunks));
    return evoke(this.#regions, [...phon.touched], chunks.length);
  }

  pronounce(concept: number): string[] {
    return readQueue(this.#pathways.send('sem-phon', concept)).flatMap(
      (cell) => this.#names[this.#pathways.send('phon-auditory', cell).argmax()] ?? [],
    );
  }
}
