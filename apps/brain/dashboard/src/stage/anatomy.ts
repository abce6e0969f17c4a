import { computed, effect, signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { Anatomy } from '../../../src/api.ts';
import { colourAt } from '../palette.ts';
import { call } from '../server/client.ts';
import { spikes, visit, watch } from '../server/live.ts';
import { paused } from '../view.ts';

export const anatomy = signal<Anatomy | null>(null);
export const clusterNames = computed(() => [...new Set<string>(anatomy.value?.cells.map(({ cluster }) => cluster))]);
export const clusterColour = (name: string) => colourAt(clusterNames.value.indexOf(name));

const neurons = watch(({ life }) => life?.neurons);

effect(() => {
  if (visit.value === 0 || neurons.value === null) return;
  call('GET /api/anatomy', {}).then(
    (fetched) => {
      if (JSON.stringify(fetched) !== JSON.stringify(anatomy.peek())) anatomy.value = fetched;
    },
    // The connection was lost, and the next one asks again.
    () => {},
  );
});

/** Calls `show` with each tick's spikes while `wanted`. A pause lets `stills` ticks through first, to have a picture. */
export function useSpikes(wanted: boolean, stills: number, show: (steps: number[][]) => void): void {
  const cells = anatomy.value;
  useEffect(() => {
    if (!wanted || !cells) return;
    let shown = 0;
    return spikes.subscribe((steps) => {
      if (shown++ < stills || !paused.peek() || steps.length === 0) show(steps);
    });
  }, [wanted, cells]);
}
