import type { SpeechEffects } from './effects.ts';

export interface SpeechOptions {
  /** What a dissociated speaker says for "I". Without it, "I" stays. */
  name?: string;
  /** Passages to leave as they are, such as the answer to a question. */
  verbatim?: readonly string[];
}

/** Weaker effects, which everyday hormones reach, leave no mark on the text. */
const NOTICEABLE = 0.25;
const THIRD_PERSON = new Map([
  ['am', 'is'],
  ['have', 'has'],
  ['do', 'does'],
  ["don't", "doesn't"],
  ['don’t', 'doesn’t'],
]);
const CLITICS = new Map([
  ['m', 's'],
  ['ve', 's'],
]);
/** After these, and after a capitalised word, "I" is a numeral. */
const NUMBERED = /^(type|class|phase|stage|part|chapter|volume|level|grade|letter|\p{Lu}\p{L}*)$/u;
const OPENER = /^(And|But|So|Now|Then|Yes|No|If|When|What|Maybe|Can|Do|Am)$/;

/** Marks text with the manner of speech. No word is dropped or reordered, and names and numbers stay as written. */
export function colourSpeech(
  text: string,
  effects: SpeechEffects,
  random: () => number,
  options: SpeechOptions = {},
): string {
  const happens = (strength: number, scale = 1) => strength > NOTICEABLE && random() < strength * scale;
  const kept = keptCharacters(text, options.verbatim ?? []);
  let previous = '';
  let renamed = false;
  let spoken = text.replace(/\S+/g, (word, at: number) => {
    const [before, afterName] = [previous, renamed];
    previous = word;
    renamed = false;
    if (kept.subarray(at, at + word.length).includes(1)) return word;
    const self = /^I(?:(['’])(m|ve|ll|d))?([.,!?]*)$/.exec(word);
    if (self && options.name && effects.dissociation > 0.5 && (!NUMBERED.test(before) || OPENER.test(before))) {
      const [, apostrophe, clitic, stop] = self;
      renamed = !clitic && !stop;
      return options.name + (clitic ? apostrophe + (CLITICS.get(clitic) ?? clitic) : '') + stop;
    }
    let said = (afterName && THIRD_PERSON.get(word)) || word;
    if (/^\p{Ll}{4,}[.,!?]?$/u.test(said) && happens(effects.slur)) said = said.replace(/[aeiou]/, '$&$&');
    if (/^\p{L}+$/u.test(said) && at + word.length < text.length && happens(-effects.rate, 0.4)) said += '…';
    return said;
  });
  if (spoken.trim() === '') return text;
  if (kept.at(-1) !== 1) {
    if (happens(-effects.coherence, 1.5)) spoken = spoken.replace(/\.?$/, '…');
    else if (happens(effects.emotionalOverflow)) spoken = spoken.replace(/\.$/, '!');
  }
  if (happens(effects.ethereality)) spoken = `~ ${spoken} ~`;
  if (happens(effects.paranoia)) spoken = `*glances around* ${spoken}`;
  if (happens(effects.giggle)) spoken += ' *giggles*';
  return spoken;
}

function keptCharacters(text: string, passages: readonly string[]): Uint8Array {
  const kept = new Uint8Array(text.length);
  for (const passage of passages.filter(Boolean)) {
    for (let at = text.indexOf(passage); at >= 0; at = text.indexOf(passage, at + passage.length)) {
      kept.fill(1, at, at + passage.length);
    }
  }
  return kept;
}
