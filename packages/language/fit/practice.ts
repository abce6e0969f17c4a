/** Reads the questions that fitting learns from, each with a brain that has read the text that they are about. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseDocument } from '@brain/documents';
import { capitalised, unhurried, wordsOf } from '@brain/text';
import { hashText } from '@brain/text/maths';
import { seeded, shuffled } from '../../text/fit/chance.ts';
import type { Document } from '../src/index.ts';
import { framedShelves } from './frames.ts';

export interface Item {
  question: string;
  /** Parts of the sentences that answer it. There are none if the text does not. */
  quotes: string[];
  /** The phrases that are right, or one of `*` for the whole sentence, `*list`, `yes` and `no`. */
  answers: string[];
  choices?: string[];
  gold?: number;
}

/** Documents that are read together, with the questions about them. */
export interface Shelf {
  /** The file or folder that it came from. */
  set: string;
  documents: Document[];
  /** Whether its questions are about the lessons of school. */
  school: boolean;
  items: Item[];
}

const CORPUS = 'corpora/practice';

async function documentOf(name: string, text: string): Promise<Document> {
  const title = name.replace(/^node_modules\//, '').replaceAll('/', ' ');
  return { source: name, title, blocks: await parseDocument(Buffer.from(text), { name }) };
}

const outsideText = (folder: string) => documentOf('text.md', readFileSync(join(folder, 'text.md'), 'utf8'));

/** A folder with `text.md`, and `questions.jsonl` of `{question, sentences, answers}` or `{question, choices, gold}`. */
export async function outsideShelf(folder: string): Promise<Shelf> {
  const lines = readFileSync(join(folder, 'questions.jsonl'), 'utf8').trim().split('\n');
  const items = lines.map((line): Item => {
    const { question, answers = [], sentences, choices, gold } = JSON.parse(line);
    return { question, answers, quotes: sentences ?? answers, choices, gold };
  });
  return { set: basename(folder), documents: [await outsideText(folder)], school: false, items };
}

function itemOf(line: string, hasChoices: boolean): Item {
  const [question, ...fields] = line.split(' | ').map((field) => field.trim());
  if (hasChoices) {
    const choices = fields.map((choice) => choice.replace(/^\*/, ''));
    return { question, quotes: [], answers: [], choices, gold: fields.findIndex((choice) => choice[0] === '*') };
  }
  const [quotes, answers] = fields.map((field) => (field === '-' ? [] : field.split(' ;; ')));
  return { question, quotes, answers };
}

/**
 * Real papers are looser than these: their wrong choices come from anywhere in a chapter, and their questions use other
 * words. So each is also given with some wrong choices from the questions around it, and with a word or two left out.
 */
function loosened(items: Item[]): Item[] {
  const random = seeded(items.length);
  const lengthOf = (text: string) => Math.min(4, Math.ceil(text.split(' ').length / 3));
  const thinned = (text: string) =>
    text.replace(/ \p{Ll}{5,}\b/gu, (word) => (random() < 0.35 && !/except|following/.test(word) ? '' : word));
  return items.flatMap(({ choices, gold = 0, question, ...item }, i) => {
    if (!choices || /\b(NOT|EXCEPT)\b/.test(question))
      return choices ? { ...item, choices: choices.map(thinned), gold, question: thinned(question) } : [];
    const around = items.slice(Math.max(0, i - 25), i + 25).flatMap((other) => other.choices ?? []);
    const others = shuffled(
      around.filter((other) => lengthOf(other) === lengthOf(choices[gold]) && !choices.includes(other)),
      random,
    );
    const mixed = choices.map((choice, place) =>
      thinned(place === gold || random() < 0.35 ? choice : (others.pop() ?? choice)),
    );
    return { ...item, choices: mixed, gold, question: thinned(question) };
  });
}

/** A shelf for each section of a file of `corpora/practice`. `outside` holds the texts that some are about. */
export async function writtenShelves(file: string, outside: string): Promise<Shelf[]> {
  const sections = readFileSync(file, 'utf8').matchAll(
    /^=== (document|told|school|outside) ?(.*)\n([\s\S]*?)^=== (questions|choices)\n([\s\S]*?)(?=^=== |(?![\s\S]))/gm,
  );
  const shelves: Shelf[] = [];
  for (const [, kind, name, text, form, lines] of sections) {
    const documents: Document[] = [];
    if (kind === 'document') documents.push(await documentOf(name, text.trim() || readFileSync(name, 'utf8')));
    if (kind === 'outside') documents.push(await outsideText(join(outside, name)));
    for (const [i, fact] of (kind === 'told' ? text.trim().split('\n') : []).entries()) {
      documents.push({ source: `told:${i + 1}`, kind: 'told', blocks: [{ type: 'paragraph', text: fact }] });
    }
    const items = lines.split('\n').flatMap((line) => (line.includes(' | ') ? itemOf(line, form === 'choices') : []));
    shelves.push({ set: basename(file), documents, school: kind === 'school', items: [...items, ...loosened(items)] });
  }
  return shelves;
}

/** A third of the questions on facts and lessons, and of the told facts, are put as they are typed in chat. */
function asTyped(shelf: Shelf): Shelf {
  const isHurried = (text: string) => hashText(text) % 3 === 0;
  const typed = (question: string) => (isHurried(question) ? question.toLowerCase().replace(/\?$/, '') : question);
  if (!shelf.school && shelf.documents[0].kind !== 'told') return shelf;
  const kept = (text: string) => capitalised(unhurried(isHurried(text) ? text.replace(/\.$/, '') : text));
  return {
    ...shelf,
    items: shelf.items.map((item) => ({ ...item, question: typed(item.question), quotes: item.quotes.map(unhurried) })),
    documents: shelf.documents.map((document) => ({
      ...document,
      blocks: [...document.blocks].map((block) => ('text' in block ? { ...block, text: kept(block.text) } : block)),
    })),
  };
}

export async function allShelves(outside: string): Promise<Shelf[]> {
  const written = readdirSync(CORPUS).map((name) => writtenShelves(join(CORPUS, name), outside));
  const real = readdirSync(outside).map((name) => outsideShelf(join(outside, name)));
  return [...(await Promise.all(written)).flat(), ...(await Promise.all(real)), ...framedShelves()].map(asTyped);
}

export const plainWords = (text: string): string[] => wordsOf(text).filter((word) => !/^(an?|the)$/.test(word));
const spaced = (text: string) => ` ${wordsOf(text).join(' ')} `;

export const holds = (text: string, part: string): boolean => spaced(text).includes(spaced(part));

/** Whether a sentence is one that a quote is from. The two may have been cut into sentences differently. */
export function isQuoted(sentence: string, { quotes, answers }: Item): boolean {
  const hasAnswer = answers.length === 0 || answers.some((answer) => holds(sentence, answer));
  return quotes.some(
    (quote) => holds(sentence, quote) || (sentence.length > 25 && hasAnswer && holds(quote, sentence)),
  );
}

export function f1(said: string, wanted: string): number {
  const [own, gold] = [plainWords(said), plainWords(wanted)];
  const total = own.length + gold.length;
  const shared = own.filter((word) => gold.includes(word) && gold.splice(gold.indexOf(word), 1));
  return total === 0 ? 0 : (2 * shared.length) / total;
}
