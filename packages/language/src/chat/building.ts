/** Components in chat: building one, and altering the one just built. */
import { inFigures, listOf, type Word, written } from '@brain/text';
import type { Utterance } from './acts.ts';
import { isThing, nounPhrase } from './referents.ts';
import type { Focus, Reply, Scene } from './speaker.ts';

type Built = Extract<Focus, { on: 'component' }>;

/** The things that a request names, other than the component itself. */
const itemsIn = (words: readonly Word[], template: string) =>
  words
    .filter((word) => isThing(word) && word.lemma !== template && /^(obj|conj|root)$/.test(word.relation))
    .map((word) => written(nounPhrase(word)));

/** Whether some words call it "it" or "the list". */
const refersTo = ({ template }: Built, words: readonly Word[]) =>
  words.some((word) =>
    word.lower === 'it'
      ? word.relation === 'obj' || word.relation === 'nsubj' || word.child('case')?.lower === 'to'
      : word.lemma === template && word.child('det')?.lemma === 'the',
  );

/** A correction or a follow-up is about it, and so is an order that refers to it. */
export function altersComponent(built: Built, { act, words }: Utterance): boolean {
  const isOrder = words.some(({ head, tag }) => head === null && tag === 'VB') && !act.startsWith('forget');
  return act === 'correct' || act === 'likewise' || (isOrder && refersTo(built, words));
}

export function build(scene: Scene, utterance: Utterance): Reply {
  const { brain, focus } = scene;
  const { text, words } = utterance;
  const last = focus?.on === 'component' ? focus : undefined;
  let component = brain.component(text);
  const isNew = !last || (component.built && !refersTo(last, words));
  const template = isNew ? component.built && component.template : last.template;
  const isBare = !component.built || component.template !== template || component.description === `a ${template}`;
  const items = isBare && template === 'list' ? itemsIn(words, template) : [];
  const [figure] = /\d.*/.exec(inFigures(text)) ?? [];
  if (items.length > 0) {
    const earlier = isNew || utterance.act === 'correct' ? [] : (/ with (.+)/.exec(last.description)?.slice(1) ?? []);
    component = brain.component(`list with ${listOf([...earlier, ...items])}`);
  } else if (isBare && figure && !isNew) {
    // "Make it 8" keeps the unit.
    const unit = /^\d+\W*$/.test(figure) ? /\d (\w+)/.exec(last.description)?.[1] : undefined;
    component = brain.component(`${template} for ${unit ? `${Number.parseInt(figure, 10)} ${unit}` : figure}`);
  }
  if (!component.built) return { kind: 'unknown', text: component.reason };
  scene.focus = { on: 'component', template: component.template, description: component.description };
  return { kind: 'built', text: `Here is ${component.description}.`, component };
}
