import { formsOf, type Vectors, wordSet } from '@brain/text';
import { Sense } from './sense.ts';
import { type Reading, type Tag, Tagger } from './tagger.ts';
import { isNominal, type Word } from './word.ts';

const CACHED_SENSES = 50_000;

const CAPITAL = /^\p{Lu}/u;
const NAME = /^ \p{Lu}\p{Ll}/u;
const PARTICLES = wordSet('da de del della der di du van von bin ibn al la le');

/** The tags that a word's neighbours decide outright: an initial, the "van" of a name, "such as", a bare possessive. */
function settledByCompany(forms: readonly string[], senses: readonly Sense[], place: number): Tag | undefined {
  const { text, lower } = senses[place];
  const [before, after] = [senses[place - 1]?.text ?? '', forms[place + 1] ?? ''];
  if (text.length === 1 && CAPITAL.test(text) && after === '.' && place + 2 < forms.length) return 'NNP';
  if (PARTICLES.has(text) && CAPITAL.test(before) && NAME.test(after)) return 'NNP';
  const asked = place === 2 && senses[0].lower === 'what' && before === 'is' && /^[?.]?$/.test(after);
  if (lower.endsWith('ing') && lower.length > 5 && (asked || (place === 0 && /^( is| refers|:)$/.test(after))))
    return 'NN';
  if (asked && senses[place].readings(false).every(([tag]) => /^VBP?$/.test(tag))) return 'NN';
  if (
    /^(May|Will)$/.test(text) &&
    /^( is| was| has|'s|’s)$|^ (?!this|his)[a-z]+(s|ed)$/.test(after) &&
    !forms.includes('?')
  )
    return 'NNP';
  if (lower === 'am' && /^\d/.test(before)) return 'NN';
  if (lower === 'such' && after === ' as') return 'IN';
  if (lower === 'means' && place > 0 && !/^(a|the|by|of|no|any|all|other)$/i.test(before) && after !== ' of')
    return 'VBZ';
  const owns = lower === "'" && forms[place] === text && before.endsWith('s') && /^ \p{L}/u.test(after);
  return owns && !forms.some((form) => /^ ['‘]$/.test(form)) ? 'POS' : undefined;
}

/** Turns text into tagged words. */
export class Senses {
  private readonly known = new Map<string, Sense>();
  private readonly tagger = new Tagger();

  constructor(readonly vectors: Vectors) {}

  of(token: string): Sense {
    let sense = this.known.get(token);
    if (!sense) {
      if (this.known.size >= CACHED_SENSES) this.known.clear();
      sense = new Sense(token);
      this.known.set(token, sense);
    }
    return sense;
  }

  parse(text: string): Word[] {
    return this.tag(formsOf(` ${text.trim()}`));
  }

  tag(forms: readonly string[]): Word[] {
    const senses = forms.map((form) => this.of(form.trimStart()));
    const isOpening = (i: number) =>
      i === 0 ||
      (/^["“‘.?!]$/.test(senses[i - 1].text) &&
        !(senses[i - 1].text === '.' && CAPITAL.test(senses[i - 2]?.text ?? '')));
    const opening = senses.map((_, i) => isOpening(i));
    const readings = senses.map((sense, i): Reading[] => {
      const settled = settledByCompany(forms, senses, i);
      if (settled) return [[settled, 0]];
      const options = sense.readings(opening[i]);
      // "Lady Gaga" and "New York" begin with words that are names only by their company.
      const leadsName =
        opening[i] && CAPITAL.test(sense.text) && NAME.test(forms[i + 1 + +PARTICLES.has(senses[i + 1]?.text)] ?? '');
      return leadsName && /^(NN|JJ|VB$|VBP)/.test(options[0][0]) ? [['NNP', 0]] : options;
    });
    const tags = this.tagger.tag(
      senses.map((sense) => sense.lower),
      readings,
    );
    const words = senses.map((sense, i): Word => {
      const { text, lower, stem } = sense;
      return { form: forms[i], text, lower, stem, tag: tags[i], nominal: false, sense };
    });
    for (let place = 0; place < words.length; place++) words[place].nominal = isNominal(words, place);
    return words;
  }
}
