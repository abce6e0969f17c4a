import { checkNumber, deriveKey, randomStream } from '@brain/compute';
import { arrayOf, type TypedArray } from '@brain/sparse';
import { type Drawing, draw, practise, type Style } from './drawing/draw.ts';
import { imaginedField, seenField } from './drawing/field.ts';
import { FIRST_SETTINGS, type StrokeSettings } from './drawing/strokes.ts';
import { recordOf, type Vector } from './maths.ts';
import { type Colours, colourPlanes, type Image } from './senses/plane.ts';
import { Recogniser } from './senses/recogniser.ts';

const SENSES = ['sight', 'sound'] as const;
export type Sense = (typeof SENSES)[number];

/** A tone in a new voice shares its glides, and not its spectrum, so sound must match less. */
const MIN_MATCH: Record<Sense, number> = { sight: 0.7, sound: 0.5 };

export interface DrawOptions {
  /** By default the image seen last, or else what the cortex imagines. Null asks for the latter. */
  image?: Image | null;
  style?: Style;
  /** Rounds of practice on this picture before drawing it, at most 500. What they improve is kept. */
  practice?: number;
}

export interface FacultiesState {
  pen: StrokeSettings;
  practised: number;
  senses: Record<Sense, { labels: string[]; uses: number[] }>;
  sketches?: [label: string, Drawing][];
}

/** The skills that do not depend on the brain's size: naming what it senses, and drawing. Pixels are never saved. */
export class Faculties {
  readonly senses: Record<Sense, Recogniser>;
  lastSeen: Colours | null = null;
  /** A line drawing of the first picture that was taught under each label. */
  readonly sketches: Map<string, Drawing>;
  readonly #seed: number;
  #pen: StrokeSettings;
  #practised: number;

  constructor(seed: number, saved?: { meta: FacultiesState; arrays: Record<string, TypedArray> }) {
    this.#seed = seed;
    this.sketches = new Map(saved?.meta.sketches);
    this.#pen = saved?.meta.pen ?? FIRST_SETTINGS;
    this.#practised = saved?.meta.practised ?? 0;
    this.senses = recordOf(
      SENSES,
      (sense) =>
        new Recogniser(
          MIN_MATCH[sense],
          saved && { ...saved.meta.senses[sense], weights: arrayOf(saved.arrays, sense, Float32Array) },
        ),
    );
  }

  draw({ image, style, practice = 0 }: DrawOptions, cortex: Vector): Drawing {
    checkNumber('practice', practice, { min: 0, max: 500, integer: true });
    const seen = image === undefined ? this.lastSeen : image && colourPlanes(image);
    const field = seen ? seenField(seen) : imaginedField(cortex);
    const pen = practise(field, this.#pen, practice, randomStream(deriveKey(this.#seed, 'practice', this.#practised)));
    const drawing = draw(field, style, pen);
    this.#pen = pen;
    this.#practised += practice;
    return drawing;
  }

  sketch(label: string, colours: Colours): void {
    if (!this.sketches.has(label)) this.sketches.set(label, draw(seenField(colours), 'lines', this.#pen));
  }

  save(): { meta: FacultiesState; arrays: Record<string, TypedArray> } {
    const saved = recordOf(SENSES, (sense) => this.senses[sense].save());
    const senses = recordOf(SENSES, (sense) => ({ labels: saved[sense].labels, uses: saved[sense].uses }));
    return {
      meta: { pen: this.#pen, practised: this.#practised, senses, sketches: [...this.sketches] },
      arrays: recordOf(SENSES, (sense) => saved[sense].weights),
    };
  }
}
