import { Role } from '../hippocampus/hippocampus.ts';
import { stemOf } from '../senses/tokens.ts';
import { written } from '../senses/word.ts';
import { isPerson, type Scratch } from './cue.ts';
import type { Finding } from './finding.ts';
import type { Cue } from './match.ts';
import { asksRole } from './question.ts';
import type { Trace } from './trace.ts';

/** A name from a program, alone or before its arguments or its description: "maxAge", "parse(text)", "depth: how far". */
const NAMED = /^-{0,2}([a-z_$][\w$]*(?:[.-][\w$]+)*)(?:$|\s*[(:]|\s[-–—]\s)/;
/** Words that say what sort of entry is meant, or only that its description is wanted. */
const ASIDE = new Set(
  'option function method flag setting property parameter argument event error command field value'
    .split(' ')
    .map(stemOf),
);
const SEARCHED = 40;
const LONGEST = 20;
const CONFIDENCE = 0.9;

/** What a reference page says under one name, and the sentence of that which answers. */
export interface Entry extends Finding {
  body: Trace[];
  /** Whether one side of it was asked for, such as its default, and not just what it is. */
  particular: boolean;
}

/** The sentences under a heading, or those of a bullet. */
function bodyOf(title: Trace): Trace[] {
  const { probe, engram } = title;
  const own = title.role === Role.heading ? probe.memory.projections.scope.row(engram).cells.subarray(0, LONGEST) : [];
  const body = probe.stating(own);
  if (title.role !== Role.heading)
    for (let next: Trace | undefined = title; next && body.length < LONGEST; next = next.neighbour(1)) body.push(next);
  return body.filter(({ role }) => role === Role.sentence || role === Role.item);
}

/** In a reference page the names are spelt exactly, so the entry that has the question's name for its own answers. */
export function entryFor(cue: Cue, scratch: Scratch): Entry | undefined {
  const { probe, question } = cue;
  if (question.kind !== 'what' && question.kind !== 'when' && question.kind !== 'amount') return undefined;
  const names =
    written(question.words)
      .toLowerCase()
      .match(/[\w$]+(?:[.-][\w$]+)*/g) ?? [];
  for (const engram of probe.drive(cue.terms, scratch.question).top(SEARCHED).cells) {
    const title = probe.trace(engram);
    if (title.role === Role.code || title.role === Role.row || title.neighbour(-1)) continue;
    const name = NAMED.exec(title.text)?.[1].toLowerCase();
    const asked = name && names.find((each) => each === name || each.endsWith(`.${name}`));
    if (!asked) continue;
    const parts = asked.split(/[.-]/);
    const others = cue.needed.filter(({ word }) => !parts.includes(word.lower) && !isPerson(word));
    const isSetting = (term: (typeof others)[number]) => title.presence(term).titled > title.presence(term).own;
    const wanted = others.filter((term) => !ASIDE.has(term.word.stem) && !isSetting(term));
    const isWhole = !!question.topic || asksRole(question);
    if (wanted.length > 1 || (wanted.length === 0 && !isWhole)) continue;
    const body = bodyOf(title);
    // A bullet may open with its name and its default, and describe itself in the next sentence.
    const describes = ({ text }: Trace) => !/^\S+ ?\(.*\)\W*$/.test(text);
    const trace = body.find((each) => (wanted[0] ? each.presence(wanted[0]).exact : describes(each)));
    if (!trace) continue;
    const answer = trace === title && !wanted[0] ? trace.text.replace(/^\S+?(: | [-–—] )/, '') : trace.text;
    return { answer, traces: [trace], confidence: CONFIDENCE, body, particular: wanted.length > 0 };
  }
  return undefined;
}
