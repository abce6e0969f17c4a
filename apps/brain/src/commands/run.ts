import type { PersonaInput } from '@brain/mind';
import type { CompileOptions } from '@brain/neurons';
import type { Command } from 'commander';
import { wholeNumber, withBrain } from '../command.ts';
import { readInput } from '../terminal/input.ts';
import { count, table } from '../terminal/text.ts';

interface RunOptions extends CompileOptions {
  steps: number;
  neurons: number | 'auto' | 'max';
  persona?: string;
}

const MAX_PERSONA_BYTES = 2 ** 20;

export const brainSize = (text: string) => (text === 'auto' || text === 'max' ? text : wholeNumber(1000)(text));

/** A preset's name, or a JSON file. */
export async function readPersona(name: string): Promise<PersonaInput> {
  const { PERSONAS, parsePersona } = await import('@brain/mind');
  if (Object.hasOwn(PERSONAS, name)) return parsePersona(name);
  const bytes = await readInput(name, MAX_PERSONA_BYTES).catch((error: Error) => {
    throw new Error(`${error.message}; a persona is a JSON file, or one of ${Object.keys(PERSONAS).join(', ')}`);
  });
  try {
    return parsePersona(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    throw new Error(
      `${name}${error instanceof SyntaxError ? ' is not JSON in UTF-8' : ''}: ${(error as Error).message}`,
    );
  }
}

export function run(program: Command): void {
  program
    .command('run')
    .description('step the whole brain with no server; nothing is saved')
    .option('--steps <n>', 'steps to take', wholeNumber(1), 1000)
    .option(
      '--neurons <n>',
      '1000 or more; auto for what fits half a core, max for the most that keeps its tick',
      brainSize,
      10_000,
    )
    .option('--persona <name>', 'default, wired or a JSON file')
    .option('--backend <name>', 'where to run it (default: auto)')
    .option('--threads <n>', 'threads of the wasm backend', wholeNumber(1))
    .action(
      withBrain(async (brain, { out, seed }, { steps, persona, ...options }: RunOptions) => {
        const { runLife } = await import('../life/run.ts');
        const chosen = persona === undefined ? undefined : await readPersona(persona);
        const saved = await brain.savedLife();
        // The run may be long, and other commands need not wait for it.
        await brain.close();
        const result = await runLife(steps, { ...options, seed, saved, persona: chosen }, (done) =>
          out.progress('running', done, steps),
        );
        const {
          backend,
          neurons,
          synapses,
          runSeconds,
          stepsPerTick,
          tickMs,
          psi,
          phi,
          coherence,
          controller,
          clusters,
        } = result;
        const lines = [
          `${count(neurons, 'neuron')} and ${count(synapses, 'synapse')} took ${count(steps, 'step')} on ${backend} in ${runSeconds.toFixed(2)} s`,
          `A tick of ${stepsPerTick} steps took ${((1000 * runSeconds * stepsPerTick) / steps).toFixed(1)} of its ${tickMs} ms`,
          `log Ψ ${psi?.toFixed(2)}, Φ ${phi?.toFixed(2)}, coherence ${coherence?.toFixed(2)}`,
          ...(controller.pinned ? [`The firing controller is pinned ${controller.pinned}`] : []),
          '',
          table([
            ['cluster', 'neurons', 'firing'],
            ...clusters.map(({ name, neurons, rate }) => [name, String(neurons), `${(100 * rate).toFixed(2)}%`]),
          ]),
        ];
        out.result(result, lines.join('\n'));
      }),
    );
}
