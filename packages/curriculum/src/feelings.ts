import { hebb, Teacher } from '@brain/plasticity';
import { activityOf, Drive, GrowingSynapses, type TypedArray } from '@brain/sparse';
import { FEELINGS, type Feeling, type Scene } from './course.ts';

const RATE = 0.3;
const PASSES = 3;
const PREFIX = 'features.feelings.';

/** From the meaning of a scene to how it feels, by the delta rule. */
export class Feelings {
  private readonly synapses: GrowingSynapses;
  private teacher: Teacher | undefined;

  constructor(
    private readonly embed: (text: string) => Float32Array,
    saved?: Record<string, TypedArray>,
  ) {
    this.synapses = saved ? GrowingSynapses.fromArrays(saved, PREFIX) : new GrowingSynapses();
  }

  toArrays(): Record<string, TypedArray> {
    return this.synapses.toArrays(PREFIX);
  }

  learn(scenes: readonly Scene[]): void {
    for (let pass = 0; pass < PASSES; pass++) {
      for (const { text, viewer, feelings } of scenes) {
        const meaning = this.embed(viewer ? `${viewer} ${text}` : text);
        for (let cell = this.synapses.sources; cell < meaning.length; cell++) {
          for (const feeling of FEELINGS.keys()) this.synapses.ensure(cell, feeling);
        }
        const felt = this.evoke(meaning);
        const errors = FEELINGS.map((name, cell) => (feelings[name] ?? 0) - felt.get(cell));
        this.teacher ??= new Teacher(this.synapses, hebb({ rate: RATE, bounds: Number.POSITIVE_INFINITY }));
        this.teacher.teach(activityOf(meaning), activityOf(errors));
      }
    }
  }

  /** Each from 0 to 1. */
  feel(text: string): Record<Feeling, number> {
    const felt = this.evoke(this.embed(text));
    const levels = FEELINGS.map((name, cell) => [name, Math.min(1, Math.max(0, felt.get(cell)))]);
    return Object.fromEntries(levels);
  }

  private evoke(meaning: Float32Array): Drive {
    return this.synapses.count > 0 ? this.synapses.propagate(activityOf(meaning)) : new Drive();
  }
}
