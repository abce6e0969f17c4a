import { useMemo, useRef } from 'preact/hooks';
import { label } from '../format.ts';
import { Section, useOnScreen } from '../parts.tsx';
import { anatomy, clusterColour, clusterNames, useSpikes } from '../stage/anatomy.ts';

const ROWS_A_CLUSTER = 5;
/** In pixels: the height of a row, and of a cluster's rows with the space around them. */
const ROW = 3;
const BAND = ROWS_A_CLUSTER * ROW + 4;
/** One pixel each. A narrow page shows the latest of them. */
const STEPS = 800;
/** Enough to fill the picture at ten steps a tick. */
const STILL_TICKS = STEPS / 10 + 1;

/** The first few cells of each cluster, by their index in the anatomy. */
function rowsOf(clusters: string[]): Map<number, { y: number; colour: string }> {
  const cells = anatomy.value?.cells ?? [];
  return new Map(
    clusters.flatMap((name, band) =>
      cells
        .flatMap(({ cluster }, cell) => (cluster === name ? cell : []))
        .slice(0, ROWS_A_CLUSTER)
        .map((cell, row) => [cell, { y: band * BAND + 2 + row * ROW, colour: clusterColour(name) }] as const),
    ),
  );
}

export function Raster() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const clusters = clusterNames.value;
  const rows = useMemo(() => rowsOf(clusters), [clusters]);

  useSpikes(useOnScreen(canvas), STILL_TICKS, (steps) => {
    const context = canvas.current?.getContext('2d');
    if (!context || rows.size === 0) return;
    context.globalCompositeOperation = 'copy';
    context.drawImage(context.canvas, -(steps.length || STEPS), 0);
    context.globalCompositeOperation = 'source-over';
    for (const [step, fired] of steps.entries()) {
      for (const cell of fired) {
        const row = rows.get(cell);
        if (!row) continue;
        context.fillStyle = row.colour;
        context.fillRect(STEPS - steps.length + step, row.y, 1, ROW);
      }
    }
  });

  return (
    <Section title="Spikes" note="Five cells of each cluster, step by step, in sampled ticks">
      <div class="raster">
        <ul aria-hidden="true">
          {clusters.map((name) => (
            <li key={name}>{label(name)}</li>
          ))}
        </ul>
        <canvas ref={canvas} width={STEPS} height={BAND * clusters.length} role="img" aria-label="Spike raster" />
      </div>
    </Section>
  );
}
