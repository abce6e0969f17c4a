import { Language } from '@brain/language';
import { School } from '../src/index.ts';

export { finish } from '@brain/sparse';

export function newBrain() {
  const language = new Language();
  return { language, school: new School({ language }) };
}

/** Opens a copy of a brain as it is now, as often as needed. */
export function snapshot({ language, school }) {
  const [bytes, saved] = [language.save(), school.save()];
  return () => {
    const copy = Language.load(bytes.slice());
    return { language: copy, school: new School({ language: copy, saved: saved.slice() }) };
  };
}
