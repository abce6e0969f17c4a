import type { Answer, Language, SayOptions } from '@brain/language';
import type { BrainAnswer, ChatReply, Told, ToldFact } from '../api.ts';
import type { SchoolWalk } from '../school/walk.ts';
import type { LazySimulation } from '../simulation/lazy-simulation.ts';
import type { Journal } from '../store/journal.ts';

/** The conversations whose topic is kept; the one that has been quiet longest goes first. */
const MAX_CONVERSATIONS = 256;
/** Composing cannot be sliced, and in a schooled brain each try takes some milliseconds. */
const CHAT_TRIES = 3;

const REQUEST = '^(?:please,? |(?:can|could|will|would) you (?:please )?)?';
const DRAW = new RegExp(`${REQUEST}(?:draw|sketch)(?: (?:me|an?|something|what|it|this|that)\\b.*)?[.!?]?$`, 'i');
const BUILD = new RegExp(`${REQUEST}(?:build|create|make)(?: me)? an? (?!note\\b)`, 'i');

type Conversation = ReturnType<Language['conversation']>;
type Turn = Omit<ChatReply, 'spoken'>;

/** Questions and chat turns: picks the faculty that each one calls for, and keeps what it taught. */
export class Dialogue {
  private readonly conversations = new WeakMap<Language, Map<string, Conversation>>();

  constructor(
    private readonly journal: Journal,
    private readonly simulation: LazySimulation,
    private readonly schoolWalk: SchoolWalk,
  ) {}

  /** Adds the source's title and the fact's rune. An answer that is `used` earns that rune confidence. */
  async cite(answer: Answer, { used }: { used: boolean }): Promise<BrainAnswer> {
    const { journal } = this;
    const { runeStore, language } = journal;
    const facts = new Set([answer.source, ...answer.support.map(({ source }) => source)]);
    const cited: BrainAnswer = {
      ...answer,
      title: (answer.source && language.source(answer.source)?.title) || null,
      rune: null,
    };
    for (const source of facts) {
      if (!source || answer.answer === null || language.source(source)?.kind !== 'told') continue;
      const rune = await journal.attempt(() => runeStore.of(source));
      if (rune && used) await journal.attempt(() => runeStore.use(rune));
      if (source === answer.source) cited.rune = rune;
    }
    return cited;
  }

  async withRune(told: Told): Promise<ToldFact> {
    return { ...told, rune: await this.journal.attempt(() => this.journal.runeStore.of(told.source)) };
  }

  /** How the state of the clusters, and the grade, colour what it composes. */
  voice(): SayOptions {
    const { languageStore } = this.journal;
    const simulation = this.simulation;
    const { vector: state, ...mood } = simulation.awake?.speechState() ?? {};
    return { ...mood, state, maxWords: languageStore.school.maxWords };
  }

  async chat(text: string, conversation: string): Promise<ChatReply> {
    const { journal } = this;
    const acted = await this.act(text.trim());
    const turn = acted ?? (await this.converse(text, conversation));
    // What a turn taught is already among the experiences, under the id that lets it be forgotten.
    if (!turn.told)
      await journal.attempt(() => journal.experience({ type: 'heard', text, question: text.includes('?') }));
    const reply = turn.kind === 'unknown' && !acted ? turn.reply + this.excuse() : turn.reply;
    const verbatim = turn.answer?.answer ? [turn.answer.answer] : [];
    return { ...turn, reply, spoken: this.simulation.awake?.express(reply, { verbatim }).spoken ?? reply };
  }

  private async act(text: string): Promise<Turn | null> {
    const { language } = this.journal;
    const simulation = this.simulation;
    if (DRAW.test(text)) {
      const drawing = await (await simulation.wake()).draw({});
      return {
        kind: 'drawn',
        drawing,
        reply: `I can draw only what is before my mind's eye. Here it is, in ${drawing.strokes} stroke${drawing.strokes === 1 ? '' : 's'}.`,
      };
    }
    if (BUILD.test(text)) {
      const component = language.component(text);
      if (!component.built) return { kind: 'unknown', reply: component.reason };
      return { kind: 'built', component, reply: `I built this from my ${component.template} template.` };
    }
    return null;
  }

  private async converse(text: string, id: string): Promise<Turn> {
    const { journal } = this;
    const say = { ...this.voice(), tries: CHAT_TRIES };
    const turn = journal.languageStore.whole(() => this.conversation(id).chat(text, { say }));
    const { text: reply, answer, told, undone, ...rest } = turn;
    if (told) journal.keepTold(told);
    if (undone) journal.keepForgotten([undone.source], journal.factsWithText(undone.corrected));
    return {
      ...rest,
      reply,
      ...(answer && { answer: await this.cite(answer, { used: true }) }),
      ...(told && { told: await Promise.all(told.map((fact) => this.withRune(fact))) }),
    };
  }

  private conversation(id: string): Conversation {
    const { language } = this.journal;
    const all = this.conversations.get(language) ?? new Map<string, Conversation>();
    const conversation = all.get(id) ?? language.conversation();
    all.delete(id);
    all.set(id, conversation);
    if (all.size > MAX_CONVERSATIONS) all.delete(all.keys().next().value as string);
    this.conversations.set(language, all);
    return conversation;
  }

  private excuse(): string {
    const { running, taught, total, next } = this.schoolWalk.status();
    if (!next || !(running || taught > 0)) return '';
    return taught === 0
      ? ' I have only just started school.'
      : ` I have not finished school: I have had ${taught} of ${total} courses.`;
  }
}
