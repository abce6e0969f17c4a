/** Components in chat: building one, and altering the one just built. */
import { inFigures, listOf, type Word, written } from '@brain/text';
import type { Component } from '../components/synthesise.ts';
import type { Utterance } from './acts.ts';
import { isThing, nounPhrase } from './referents.ts';
import { mentions } from './remarks.ts';
import type { Focus, Reply, Scene } from './speaker.ts';

type Built = Omit<Extract<Focus, { on: 'component' }>, 'on'>;

/** The things that a request names, other than the component itself. */
const itemsIn = (words: readonly Word[], template: string) =>
  words
    .filter((word) => isThing(word) && word.lemma !== template && /^(obj|conj|root)$/.test(word.relation))
    .map((word) => written(nounPhrase(word)));

/** Whether some words call it "it", "the list" or "my list". */
const refersTo = ({ template }: Built, words: readonly Word[]) =>
  words.some((word) =>
    word.lower === 'it'
      ? word.relation === 'obj' || word.relation === 'nsubj' || word.child('case')?.lower === 'to'
      : word.lemma === template && /^(the|my|our)$/.test(word.child('det', 'nmod:poss')?.lower ?? ''),
  );

/** A correction or a follow-up is about it, and so is an order that refers to it. */
export function altersComponent(built: Built, { act, words }: Utterance): boolean {
  const isOrder = words.some(({ head, tag }) => head === null && tag === 'VB') && !/^forget|list$/.test(act);
  return act === 'correct' || act === 'likewise' || (isOrder && refersTo(built, words));
}

function shown(scene: Scene, component: Component): Reply {
  if (!component.built) return { kind: 'unknown', text: component.reason };
  const { template, description } = component;
  scene.focus = { on: 'component', template, description };
  if (template === 'list') scene.list = / with (.+)/.exec(description)?.[1].split(/, | and /) ?? [];
  return { kind: 'built', text: `Here is ${description}.`, component };
}

export function enlist(scene: Scene, items: string[], earlier = scene.list ?? []): Reply {
  scene.list = [...new Set([...earlier, ...items])];
  return relist(scene);
}

/** The last list again, without the items that `struck` names. */
export function relist(scene: Scene, struck = ''): Reply {
  const items = (scene.list ?? []).filter((item) => !mentions(struck, item));
  return shown(scene, scene.brain.component(items.length > 0 ? `list with ${listOf(items)}` : 'list'));
}

export function build(scene: Scene, { act, text, words }: Utterance): Reply {
  const { brain, focus, list } = scene;
  const component = brain.component(text);
  // A list outlasts other talk, and is then altered only by name.
  const earlier = list && { template: 'list', description: '' };
  const last = focus?.on === 'component' ? focus : earlier && component.built && refersTo(earlier, words) && earlier;
  const isNew = !last || (component.built && !refersTo(last, words));
  const template = isNew ? component.built && component.template : last.template;
  const isBare = !component.built || component.template !== template || component.description === `a ${template}`;
  const items = isBare && template === 'list' ? itemsIn(words, template) : [];
  const [figure] = /\d.*/.exec(inFigures(text)) ?? [];
  if (items.length > 0) return enlist(scene, items, isNew || act === 'correct' ? [] : list);
  if (!isBare || !figure || isNew) return shown(scene, component);
  // "Make it 8" keeps the unit.
  const unit = /^\d+\W*$/.test(figure) ? /\d (\w+)/.exec(last.description)?.[1] : undefined;
  return shown(scene, brain.component(`${template} for ${unit ? `${Number.parseInt(figure, 10)} ${unit}` : figure}`));
}
