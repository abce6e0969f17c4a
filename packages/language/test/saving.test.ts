import { expect, it } from 'vitest';
import { Language } from '../src/index.ts';

it.each([1, 7, 40, 1000])('saves one state in slices, though it learns after every %i of them', (period) => {
  const language = new Language();
  language.read('The oak grows by the pond. The carp swims in the pond.');
  language.sleep();
  let whole: Uint8Array | undefined;
  const steps = language.saving(() => {
    whole = language.save();
  });
  let step = steps.next();
  for (let i = 1; !step.done; i++, step = steps.next()) {
    if (i % period > 0) continue;
    language.tell(`Locker ${i} holds a key.`);
    language.sleep();
  }
  expect(whole && Buffer.compare(step.value, whole)).toBe(0);
  expect(Language.load(step.value).ask('Where does the carp swim?').answer).toMatch(/pond/);
});
