/** The options that `run` and `serve` share. */
import type { PersonaInput } from '@brain/mind';
import { messageOf } from '../../errors.ts';
import { wholeNumber } from '../command.ts';
import { readText } from '../terminal/input.ts';

const MAX_PERSONA_BYTES = 2 ** 20;

export const brainSize = (text: string) => (text === 'auto' || text === 'max' ? text : wholeNumber(1000)(text));

/** A preset's name, or a JSON file. */
export async function readPersona(name: string | undefined): Promise<PersonaInput | undefined> {
  if (name === undefined) return undefined;
  const { PERSONAS, parsePersona } = await import('@brain/mind');
  if (Object.hasOwn(PERSONAS, name)) return parsePersona(name);
  const json = await readText(name, MAX_PERSONA_BYTES).catch((error) => {
    throw new Error(`${messageOf(error)}; a persona is a JSON file, or one of ${Object.keys(PERSONAS).join(', ')}`);
  });
  try {
    return parsePersona(JSON.parse(json));
  } catch (error) {
    throw new Error(`${name}${error instanceof SyntaxError ? ' is not JSON' : ''}: ${messageOf(error)}`);
  }
}
