/** Components in chat: building one, and altering the one just built. */
import { inFigures, type Word } from '@brain/text';
import type { Utterance } from './acts.ts';
import { type Focus, type Reply, type Scene, talk } from './speaker.ts';

type Built = Extract<Focus, { on: 'component' }>;

/** Whether some words call it "it" or "the timer". */
const refersTo = ({ template }: Built, words: readonly Word[]) =>
  words.some((word) =>
    word.lower === 'it'
      ? word.relation === 'obj' || word.relation === 'nsubj'
      : word.lemma === template && word.child('det')?.lemma === 'the',
  );

/** The act that a turn has when it is about what was just built: a correction or a follow-up, or an order that refers to it. */
export function actOn(built: Built, { act, words }: Utterance): 'build' | 'enlist' | undefined {
  if (built.template === 'list') return act === 'likewise' ? 'enlist' : undefined;
  const isOrder = words.some(({ head, tag }) => head === null && tag === 'VB') && !act.startsWith('forget');
  return act === 'correct' || act === 'likewise' || (isOrder && refersTo(built, words)) ? 'build' : undefined;
}

export function present(scene: Scene, request: string): Reply {
  const component = scene.brain.component(request);
  if (!component.built) return { kind: 'unknown', text: component.reason };
  const { template, description } = component;
  scene.focus = { on: 'component', template, description };
  return { kind: 'built', text: `Here is ${description}.`, component };
}

export function build(scene: Scene, { text, words }: Utterance): Reply {
  const { brain, focus, lists } = scene;
  const asked = brain.component(text);
  if (asked.built && asked.template === 'list')
    return present(scene, lists.start(text, / with (.+)/.exec(asked.description)?.[1] ?? ''));
  const isNew = focus?.on !== 'component' || (asked.built && !refersTo(focus, words));
  if (isNew) return present(scene, text);
  const { template, description } = focus;
  const [figure] = /\d.*/.exec(inFigures(text)) ?? [];
  if (asked.built && asked.template === template && asked.description !== `a ${template}`) return present(scene, text);
  if (!figure) return talk(`I cannot work the ${template} once it is built. Use its own buttons.`);
  // "Make it 8" keeps the unit.
  const unit = /^\d+\W*$/.test(figure) ? /\d (\w+)/.exec(description)?.[1] : undefined;
  return present(scene, `${template} for ${unit ? `${Number.parseInt(figure, 10)} ${unit}` : figure}`);
}
