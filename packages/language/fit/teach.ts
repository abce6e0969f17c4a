import { GrowingSynapses } from '@brain/sparse';
import { Conjunctions } from '@brain/text/learning';
import { rounded, seeded, shuffled } from '../../text/fit/chance.ts';
import { type Contest, errorsOf, type Growth, growConjunctions } from '../../text/fit/conjunctions.ts';
import type { Description, Weights } from '../src/answering/competition.ts';
import { deltaTeacher } from '../src/cortex/delta-rule.ts';

export interface Lesson extends Contest {
  candidates: (Description & { right: boolean })[];
}

export interface Teaching extends Growth {
  /** Passes of the delta rule over the lessons, and its rate for the word cells. */
  epochs?: number;
  wordRate?: number;
}

/** A word cell gets a synapse if it fires in this many lessons. */
const LEAST_LESSONS = 3;
const CAUTION = 1;
/** A conjunction cell fires at this level, so that its synapse changes more slowly than a word cell's. */
const CONJUNCTION_LEVEL = 0.08;

/**
 * Recruits conjunction cells for the signals, and then teaches their synapses together with those of the word cells,
 * by the delta rule: each candidate's error is whether it is right, less its share of the competition.
 */
export function teach(
  names: string[],
  lessons: Lesson[],
  { epochs = 3, wordRate = 0.12, ...growth }: Teaching,
): Weights {
  const groups = growConjunctions(names, lessons, growth);
  const conjunctions = new Conjunctions(names, groups);
  const uses = new Map<string, number>();
  for (const { candidates } of lessons) {
    for (const cell of new Set(candidates.flatMap(({ cells }) => cells))) uses.set(cell, (uses.get(cell) ?? 0) + 1);
  }
  const size = groups[0].weights.length;
  const first = groups.length * size;
  const words = new Map([...uses].filter(([, count]) => count >= LEAST_LESSONS).map(([cell], i) => [cell, first + i]));

  const synapses = new GrowingSynapses();
  const start = [
    ...groups.flatMap(({ weights }) => weights.map((weight) => weight / CONJUNCTION_LEVEL)),
    ...Array.from(words, () => 0),
  ];
  for (const [cell, weight] of start.entries()) synapses.ensure(cell, 0, weight);
  const teacher = deltaTeacher(synapses, wordRate, CAUTION);
  const activityOf = ({ values, cells }: Description) => {
    const fired = [...conjunctions.fire(values), ...new Set(cells.flatMap((cell) => words.get(cell) ?? []))];
    return { cells: fired, values: fired.map((cell) => (cell < first ? CONJUNCTION_LEVEL : 1)) };
  };
  const random = seeded(1);
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const lesson of shuffled(lessons, random)) {
      const activities = lesson.candidates.map(activityOf);
      const drives = activities.map((activity) => synapses.propagate(activity).get(0));
      for (const [i, { error }] of errorsOf(lesson, drives, growth.none).entries()) {
        if (Math.abs(error) > 0.002) teacher.teach(activities[i], { cells: [0], values: [error] });
      }
    }
  }

  const rows = lessons.flatMap(({ candidates }) => candidates.map(({ values }) => values));
  return {
    groups: groups.map(({ tests, weights }, group) => ({
      tests,
      weights: weights.map((_, cell) => rounded(CONJUNCTION_LEVEL * synapses.get(group * size + cell, 0))),
    })),
    cells: Object.fromEntries(
      [...words]
        .map(([name, cell]) => [name, rounded(synapses.get(cell, 0), 2)] as const)
        .filter(([, weight]) => Math.abs(weight) > 0.02),
    ),
    usual: Object.fromEntries(
      names.map((name, i) => [name, rounded(Float32Array.from(rows, (row) => row[i]).sort()[rows.length >> 1])]),
    ),
  };
}
