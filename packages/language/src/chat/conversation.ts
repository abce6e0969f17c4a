import { capitalised, isWord, sentencesOf, tokenise } from '@brain/text';
import type { Answerer } from '../answering/answerer.ts';
import { inPhrase, isThirdPerson, phraseFrom, phraseTo } from '../answering/clause.ts';
import { isKey } from '../answering/cue.ts';
import { listed } from '../answering/finding.ts';
import { isRequest } from '../answering/question.ts';
import type { Composed, SayOptions } from '../cortex/public.ts';
import { Meaning } from '../meaning/meaning.ts';
import { Topic } from '../meaning/topic.ts';
import type { Senses } from '../senses/senses.ts';
import { isNoun, type Word, written } from '../senses/word.ts';
import type { Skills } from '../skills/skills.ts';
import type { Answer, Reply, SourceInfo, Told } from '../types.ts';
import { INSISTING, type TellOptions } from './facts.ts';
import { moodOf } from './mood.ts';
import { Referents } from './referents.ts';
import { turned } from './voice.ts';

export interface ChatOptions {
  /** How a composed reply is spoken. It has no effect on what is recalled. */
  say?: SayOptions;
}

/** What a conversation needs of its brain. */
export interface Speaker {
  senses: Senses;
  answerer: Answerer;
  skills: Skills;
  check(text: string): void;
  tell(sentence: string, options?: TellOptions): Told;
  /** Takes back a told fact, by default the latest. */
  retract(source?: string): Told | undefined;
  source(id: string): SourceInfo | undefined;
  sources(): SourceInfo[];
  /** Its main headings, or else its first sentences. */
  outline(id: string): Answer;
  compose(prompt: string, options: SayOptions): Composed;
}

const UNDO =
  /^(?:no,? |please )?(?:undo(?: that| it)?|(?:forget|scratch|unlearn) (?:that|it)|take (?:that|it) back)\W*$/i;
const AGREE = /^(?:yes|yeah|yep|y|right|correct)\W*$/i;
const MORE = /^(?:(?:tell me )?more(?: about (?:it|that|this|him|her|them))?|go on|what else|and)\W*$/i;
const ABOUT =
  /^(?:please |can you |could you )*(?:tell me(?: more| something| everything)?|what (?:else )?(?:do you know|do you remember|can you tell me)) about (.+?)\W*$/i;
const CONTENTS = /^(?:what(?: is|['’]s) in|summari[sz]e|outline) (.+?)[?.!]*$|^what(?: is|['’]s) (.+) about\W*$/i;
const THIS_FILE = /^(?:this|that|the|the last) (?:file|document|book|text|page|pdf)$/i;
const LIKEWISE = /^(?:and |what about |how about )+(?:(?:in|of|for) )?(.+?)\?$/i;
const COMPOSE =
  /^(?:please |can you )*(?:say|compose|write|make up) (?:something|anything|a sentence)(?: about| on)?(.*?)\W*$/i;
const REMEMBER = /^(?:please )?(?:remember|(?:(?:make|take) a )?note|learn|know)(?: that|:|,)? /i;
const REPLACE = /^(?:it|that|the answer)(?: is| was|['’]s) (.+?)\W*$/i;
const SENTENCES_IN_DESCRIPTION = 3;

const AT_A_LOSS: Reply = Object.freeze({
  kind: 'unknown',
  text: "I don't know what to say to that. Tell me a fact, or ask me about one.",
});

const quoted = (text: string) => `"${text}"`;

/** A run of turns that share a topic. */
export class Conversation {
  private readonly referents = new Referents(() => this.topic);
  private readonly heard: string[][] = [];
  private readonly taught: string[] = [];
  private last: { question: Word[]; answer: Answer } | undefined;
  private subject: { text: string; said: Set<number> } | undefined;
  #topic: Topic | undefined;

  /** @internal Use `Language.conversation`. */
  constructor(private readonly brain: Speaker) {}

  /** One turn. Only assertions teach. */
  chat(text: string, { say = {} }: ChatOptions = {}): Reply {
    const { brain } = this;
    brain.check(text);
    const skilled = brain.skills.respond(text);
    if (skilled?.answer) return { kind: 'recalled', text: skilled.sentence ?? skilled.answer, answer: skilled };
    const turn = text.replace(/\s+/g, ' ').trim();
    this.heard.push(tokenise(turn));
    this.heard.splice(0, this.heard.length - 20);
    const command = this.obey(turn, say);
    if (command) return command;
    const known = brain.answerer.converse(turn, 0.86);
    if (known.answer !== null) return this.recalled(known);

    const told: Told[] = [];
    let reply: Reply | undefined;
    const insistence = INSISTING.exec(turn)?.[0] ?? '';
    for (const sentence of sentencesOf(turn.slice(insistence.length))) {
      const plain = sentence.replace(REMEMBER, '');
      const resolved = this.referents.resolve(brain.senses.parse(plain));
      if (!isWord(resolved)) continue;
      const words = brain.senses.parse(resolved);
      const mood = isRequest(resolved) ? 'question' : moodOf(words);
      if (mood === 'assertion') told.push(brain.tell((told.length === 0 ? insistence : '') + capitalised(resolved)));
      else if (mood === 'question') reply = this.answer(words);
      if (mood !== 'other') this.referents.hear(words);
      if (
        mood === 'question' &&
        /^who\b/i.test(resolved) &&
        /^\p{Lu}\S*( \S+){0,3}$/u.test(reply?.answer?.answer ?? '')
      )
        this.referents.meet(reply?.answer?.answer as string);
    }
    if (told.length === 0) return reply ?? this.remark(turn);
    const learned = this.learned(told);
    return reply ? { ...reply, text: `${learned.text} ${reply.text}`, told } : learned;
  }

  /** The topic follows the user alone. It is brought up to date only when something needs it. */
  private get topic(): Topic {
    this.#topic ??= new Topic(new Meaning(this.brain.senses.vectors));
    for (const words of this.heard.splice(0)) this.#topic.follow(words);
    return this.#topic;
  }

  /** Turns that are about the conversation itself. */
  private obey(turn: string, say: SayOptions): Reply | undefined {
    const { brain, last } = this;
    if (UNDO.test(turn)) return this.undo();
    if (AGREE.test(turn) && last?.answer.didYouMean) return this.answer(brain.senses.parse(last.answer.didYouMean));
    if (MORE.test(turn) && this.subject) return this.describe(this.subject.text);
    const about = ABOUT.exec(turn)?.[1];
    const contents = CONTENTS.exec(turn);
    const file = this.fileCalled(contents?.[1] ?? contents?.[2] ?? about);
    if (file) {
      const answer = brain.outline(file.source);
      return {
        kind: answer.answer ? 'recalled' : 'unknown',
        text: `${file.title} (${file.words} words): ${answer.answer ?? ''}`,
        answer,
      };
    }
    if (about && !/^you(rself)?$/i.test(about)) return this.describe(this.referents.resolve(brain.senses.parse(about)));
    const prompt = COMPOSE.exec(turn)?.[1];
    if (prompt !== undefined) return this.composed(prompt, say);
    const instead = LIKEWISE.exec(turn)?.[1];
    const replacement = INSISTING.test(turn) ? REPLACE.exec(turn.replace(INSISTING, ''))?.[1] : undefined;
    if (instead) return this.askAgain(brain.senses.parse(`of ${instead}`).slice(1));
    return replacement === undefined ? undefined : this.replaceAnswer(replacement);
  }

  private fileCalled(name: string | undefined): SourceInfo | undefined {
    if (!name) return undefined;
    const files = this.brain.sources().filter(({ kind }) => kind === 'document');
    return THIS_FILE.test(name)
      ? files.at(-1)
      : files.findLast(({ title }) => title.includes('.') && title.toLowerCase() === name.toLowerCase());
  }

  /** "And Spain?" asks the last question again, of something else. */
  private askAgain(other: Word[]): Reply | undefined {
    const words = this.last?.question;
    if (!words || !other.every((_, place) => inPhrase(other, place))) return undefined;
    const named = other.at(-1)?.tag === 'NNP' ? words.findLastIndex((word) => word.tag === 'NNP') : -1;
    const end = 1 + (named < 0 ? words.findLastIndex(isNoun) : named);
    if (end === 0) return undefined;
    const asked = written([...words.slice(0, end - phraseTo(words, end).length), ...other, ...words.slice(end)]);
    const question = this.brain.senses.parse(asked);
    this.referents.hear(question);
    return this.answer(question);
  }

  /** "No, it is Canberra" puts that in the place of the last answer, in the sentence that gave it. */
  private replaceAnswer(value: string): Reply | undefined {
    const { answer, sentence, source } = this.last?.answer ?? {};
    if (!answer || !sentence?.includes(answer) || answer === sentence || !source) return undefined;
    const corrects = this.brain.source(source)?.kind === 'told' ? source : undefined;
    const led = sentence.slice(0, sentence.indexOf(answer)).trimEnd().split(' ').at(-1);
    const bare = value.startsWith(`${led} `) ? value.slice(`${led} `.length) : value;
    this.last = undefined;
    return this.learned([this.brain.tell(capitalised(sentence.replace(answer, () => bare)), { corrects })]);
  }

  private answer(question: Word[]): Reply {
    const { answerer, senses } = this.brain;
    const text = written(question);
    const answer = answerer.ask(text);
    this.last = { question, answer };
    const noun = question.findLastIndex(isNoun);
    if (noun >= 0) this.subject = { text: written(phraseTo(question, noun + 1)), said: new Set(answer.cells.engrams) };
    if (answer.answer !== null) {
      const reply = this.recalled(answer);
      return answer.didYouMean ? { ...reply, text: `If you mean ${quoted(answer.didYouMean)}: ${reply.text}` } : reply;
    }
    const similar = answerer.converse(text, 0.72);
    if (similar.answer !== null) return this.recalled(similar);
    const unknown = answer.lacked
      .filter((text) => !question.some((word) => word.text === text && !isNoun(word)))
      .slice(0, 3);
    const stray = senses.parse(text).find(isThirdPerson);
    const asks = answer.didYouMean
      ? ` Did you mean ${quoted(answer.didYouMean)}`
      : unknown.length > 0
        ? ` What can you tell me about ${listed(unknown.map(quoted))}?`
        : stray
          ? ` Who or what is ${quoted(stray.text)}?`
          : '';
    return { kind: 'unknown', text: `I don't know.${asks}`, answer };
  }

  private describe(subject: string): Reply {
    if (this.subject?.text !== subject) this.subject = { text: subject, said: new Set() };
    const { said } = this.subject;
    const answer = this.brain.answerer.describe(subject, said, SENTENCES_IN_DESCRIPTION);
    const words = this.brain.senses.parse(`What is ${subject}?`);
    this.referents.hear(words);
    if (answer.answer === null)
      return said.size > 0
        ? { kind: 'unknown', text: "I don't know any more about that.", answer }
        : this.answer(words);
    for (const engram of answer.cells.engrams) said.add(engram);
    return {
      kind: 'recalled',
      text: answer.support.map((each) => this.voiced(each.sentence, each.source)).join(' '),
      answer,
    };
  }

  private voiced(text: string, source: string): string {
    return this.brain.source(source)?.kind === 'told' ? this.saidBack(text) : text;
  }

  private saidBack(text: string): string {
    return turned(this.brain.senses.parse(text.replace(INSISTING, ''))).replace(/(?<=[\p{L}\p{N}])$/u, '.');
  }

  private recalled(answer: Answer): Reply {
    const short = answer.answer as string;
    const sentences = answer.support.map(({ sentence, source }) => this.voiced(sentence, source));
    const whole = answer.support.every(({ sentence }) => short.includes(sentence.replace(/\.$/, '')));
    const verdict = short === 'yes' || short === 'no';
    const lead = `${capitalised(this.voiced(short, answer.source as string)).replace(/\.$/, '')}.`;
    if (whole) return { kind: 'recalled', text: sentences.length > 1 ? lead : sentences[0], answer };
    // A short sentence is its own answer; after a long one, the answer would be hard to find.
    const leads = verdict || (short.length < 60 && sentences.join(' ').length > 90);
    return { kind: 'recalled', text: [...(leads ? [lead] : []), ...sentences].join(' '), answer };
  }

  private learned(told: Told[]): Reply {
    const lines = told.map(({ source, sentence, status, corrected }) => {
      if (status === 'known') return `I knew that: ${this.saidBack(sentence)}`;
      this.taught.push(source);
      const replaced = corrected.map((old) => quoted(this.saidBack(old))).join(' and ');
      return `Learned: ${this.saidBack(sentence)}${replaced && ` That replaces ${replaced}`}`;
    });
    return { kind: 'learned', text: lines.join(' '), told };
  }

  private undo(): Reply {
    let source = this.taught.pop();
    while (source && !this.brain.source(source)) source = this.taught.pop();
    const undone = this.brain.retract(source);
    if (!undone) return { kind: 'unknown', text: 'There is nothing to undo.' };
    return { kind: 'undone', text: `Forgotten: ${this.saidBack(undone.sentence)}`, undone };
  }

  /** Neither a fact nor a question: a greeting, or a few key words. */
  private remark(turn: string): Reply {
    const similar = this.brain.answerer.converse(turn, 0.6);
    if (similar.answer !== null) return this.recalled(similar);
    const words = this.brain.senses.parse(turn);
    const strange = words.some(isKey) && words.filter(isKey).every((word) => word.sense.rank < 0);
    const isPhrase = strange || (words.some(isKey) && phraseFrom(words, 0).length === words.length);
    const recalled = isPhrase ? this.answer(words) : undefined;
    // A sentence composed in reply to small talk would only look like a false fact.
    return recalled && (recalled.kind === 'recalled' || strange) ? recalled : AT_A_LOSS;
  }

  private composed(prompt: string, say: SayOptions): Reply {
    const composed = this.brain.compose(prompt, { topic: this.topic.vector, ...say });
    return composed.text === '' ? AT_A_LOSS : { kind: 'composed', text: composed.text, composed };
  }
}
