import { parseDocument } from '@brain/documents';
import { Language } from '../src/index.ts';

/** A brain that has read these files, by name. */
export async function reading(files, language = new Language()) {
  for (const [name, text] of Object.entries(files)) {
    language.read({ source: name, blocks: await parseDocument(Buffer.from(text), { name }) });
  }
  return language;
}

export function knowing(...facts) {
  const language = new Language();
  for (const fact of facts) language.tell(fact);
  return language;
}

/** The replies to turns that are parted by " / ". */
export const talking = (turns, language = new Language()) => turns.split(' / ').map((turn) => language.chat(turn));

export const standing = (language) =>
  language
    .sources()
    .filter(({ kind, correctedBy }) => kind === 'told' && !correctedBy)
    .map(({ source }) => [...language.replay(source)].join(' '));

/** The answer, or `phrase` if it is the whole sentence and holds that: a brain that is unsure of the phrase gives the sentence. */
export function answerOf(brain, question, phrase) {
  const { answer, sentence } = brain.ask(question);
  return phrase && answer === sentence && answer?.includes(phrase) ? phrase : answer;
}
