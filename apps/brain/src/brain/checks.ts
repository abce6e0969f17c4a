import { LIMITS, type Question } from '../api.ts';
import { BrainError } from '../errors.ts';

export function checkText(name: string, text: unknown): string {
  if (typeof text !== 'string') throw new BrainError('invalid', `${name} must be a string`);
  if (text.trim() === '') throw new BrainError('invalid', `${name} is empty`);
  if (text.length > LIMITS.textCharacters) {
    const message = `${name} has ${text.length} characters, over the limit of ${LIMITS.textCharacters}; a long text is for reading`;
    throw new BrainError('too-large', message);
  }
  return text;
}

export function checkQuestion(value: unknown): Question {
  const { question, choices } = (value ?? {}) as Record<string, unknown>;
  const checked = { question: checkText('the question', question) };
  if (choices === undefined || choices === null) return checked;
  if (!Array.isArray(choices) || choices.length === 0 || choices.length > LIMITS.choices) {
    throw new BrainError('invalid', `"choices" must be a list of 1 to ${LIMITS.choices} strings`);
  }
  const written = choices.map((choice) => (typeof choice === 'number' ? String(choice) : choice));
  return { ...checked, choices: written.map((choice, i) => (choice === '' ? '' : checkText(`choice ${i}`, choice))) };
}
