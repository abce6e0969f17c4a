import { Role } from '../hippocampus/hippocampus.ts';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isAuxiliary, isNoun, type Word } from '../senses/word.ts';
import { subjectOf } from './clause.ts';
import { isKey, isPerson, type Scratch, share } from './cue.ts';
import { best, most } from './evidence.ts';
import { type Finding, listed } from './finding.ts';
import { type Cue, Match } from './match.ts';
import type { Trace } from './trace.ts';

export interface Cell {
  label: Word[];
  value: Word[];
}

/** The labelled parts of "Name: Ada; Born: 1815". */
function cellsOf(words: Word[]): Cell[] {
  const cells: Cell[] = [];
  let start = 0;
  words.forEach((word, place) => {
    if (word.text !== ';' && place < words.length - 1) return;
    const part = words.slice(start, word.text === ';' ? place : undefined);
    const colon = part.findIndex((each, i) => each.text === ':' && part[i + 1]?.form[0] === ' ');
    if (colon < 0 && cells.length > 0)
      cells[cells.length - 1].value.push(...words.slice(start - 1, start + part.length));
    else cells.push({ label: part.slice(0, Math.max(0, colon)), value: part.slice(colon + 1) });
    start = place + 1;
  });
  return cells;
}

const SORTS: Record<string, string[]> = Object.fromEntries(
  Object.entries({
    who: 'name person',
    where: 'location city town country place room office address site venue',
    when: 'date time period day year',
  }).map(([kind, words]) => [kind, words.split(' ').map(stemOf)]),
);

/** The cell of a table's row, or of a line such as "Phone: 555 0100", that the question asks for. */
export function cellIn(match: Match): Cell | undefined {
  const { cue, words, trace } = match;
  const { kind, focus, topic } = cue.question;
  const cells = cellsOf(words);
  const termOf = (word: Word) => match.terms[words.indexOf(word)];
  if (trace.role !== Role.row) {
    const [{ label }] = cells;
    const keys = label.filter(isKey);
    const labelled =
      keys.length > 0 &&
      label.length <= 5 &&
      keys.filter((word) => !termOf(word)).length <= +(keys.length > 1 && cue.needed.length > 1) &&
      !!termOf(keys[keys.length - 1]) &&
      cells[0].value.some((word) => isKey(word) && !termOf(word));
    return labelled && cue.needed.every((term) => match.accountsFor(term, 'titled') || !isNoun(term.word))
      ? cells[0]
      : undefined;
  }
  const given = (cell: Cell) => cell.value.some((word) => termOf(word) && word.stem === termOf(word)?.word.stem);
  if (!cells.some(given)) return undefined;
  const isAsked = (word: Word) => isNoun(word) && cue.question.words.some(({ stem }) => stem === word.stem);
  const asked = cells.find((cell) => !given(cell) && cell.label.some(isAsked));
  const wantsName = kind === 'who' && !given(cells[0]);
  if (
    topic &&
    cue.needed.every((term) => cells.some(({ value }) => value.some((word) => word.stem === term.word.stem)))
  )
    return asked ?? (wantsName ? cells[0] : { label: [], value: words });
  const named = ({ label }: Cell) =>
    share(cue.terms, (term) => label.some((word) => termOf(word) === term || word.sense.alike.has(term.word.stem)));
  const suits = ({ label, value }: Cell, place: number) => {
    if (kind === 'count' || kind === 'amount') return 0.1 * +value.some((word) => word.tag === 'CD');
    if (kind === 'when' && value.some(isTime)) return 0.4;
    if (
      label.some((word) =>
        SORTS[kind]?.some((stem) => word.stem === stem || (kind !== 'where' && word.sense.isA(stem))),
      )
    )
      return 0.35;
    if (kind === 'where' && value.some((word) => word.sense.isA('region'))) return 0.32;
    if (focus && value.some((word) => word.sense.isA(focus.stem))) return 0.35;
    const identifies = place === 0 && (kind === 'who' || cue.question.gap === 'subject');
    return Math.max(0.3 * +identifies, focus ? most(label, (word) => word.sense.similarity(focus.sense) - 0.25) : 0);
  };
  const score = (cell: Cell) => (named(cell) > 0 ? 0.5 + named(cell) : 0) + suits(cell, cells.indexOf(cell));
  const open = cells.filter((cell) => !cell.value.every((word) => termOf(word) || !isKey(word)) || !given(cell));
  const [cell] = best(open, 1, score);
  const unmet = cue.needed.filter((term) => !match.accountsFor(term, 'titled') && !/^(VB|RB|PRP)/.test(term.word.tag));
  if (!cell || unmet.length > 0) return undefined;
  return score(cell) >= 0.3 ? cell : undefined;
}

const LONGEST_LIST = 30;

/** What stands under a heading, a lead-in or a question that says all that the question says. */
export function underHeading(cue: Cue, scratch: Scratch): Finding | undefined {
  const { probe, needed, question } = cue;
  const { role } = probe.memory.tags;
  const { scope } = probe.memory.projections;
  const findings = [...probe.drive(cue.terms, scratch.question).top(40).cells].flatMap((engram): Finding[] => {
    const lastWord = probe.memory.lexicon.words.names[probe.memory.replay(engram).at(-1) ?? 0];
    if (scope.fanOut(engram) === 0 && lastWord !== '?') return [];
    const title = probe.trace(engram);
    const covered = share(needed, (term) => title.presence(term).titled > 0 || isPerson(term.word));
    if (covered < 0.6 || role[engram] === Role.prompt) return [];
    const asks = title.senses.at(-1)?.text === '?';
    const under = (above: number) => [...scope.row(above).cells.subarray(0, LONGEST_LIST)];
    const own = under(engram).filter((each) => probe.states(each));
    const below =
      own.length > 0
        ? own
        : under(engram)
            .slice(0, 3)
            .flatMap(under)
            .filter((each) => probe.states(each));
    const reply =
      asks && role[engram] !== Role.heading && !title.neighbour(-1) && role[engram + 1] && probe.states(engram + 1);
    const traces = (reply ? [engram + 1] : below).map((each) => probe.trace(each));
    if (traces.length === 0 || title.senses.length === 0) return [];
    const match = new Match(cue, title);
    const absent = needed.filter((term) => !match.accountsFor(term, 'titled'));
    const specific = absent.some(
      (term) => /^(NN|CD|JJ)/.test(term.word.tag) || traces.some((trace) => trace.presence(term).own),
    );
    if (specific || match.explained < (role[engram] === Role.heading || asks ? 0.5 : 0.3)) return [];
    // A question that opens a longer paragraph is often rhetorical.
    const sure = covered * (0.7 + 0.25 * match.explained) * (reply && title.neighbour(3) ? 0.5 : 1);
    if (
      asks &&
      question.kind === 'yesno' &&
      !title.words.some((word, i) => i < 3 && isAuxiliary(word) && title.words[i - 1]?.tag !== 'WH')
    )
      return [];
    if (asks)
      return [{ answer: traces[0].text.replace(/^A(nswer)?[:.] /, ''), traces: traces.slice(0, 1), confidence: sure }];
    if (/^(count|amount|when|yesno|why)$/.test(question.kind)) return [];
    const items = traces.filter((trace) => trace.role === Role.item && !trace.neighbour(-1));
    const code = traces.find((trace) => trace.role === Role.code);
    const early = (trace?: Trace) => trace !== undefined && traces.indexOf(trace) <= 2;
    if (early(items[0])) return [{ answer: listed(items.map((item) => item.text)), traces: items, confidence: sure }];
    if (code && early(code)) return [{ answer: code.text, traces: [code], confidence: sure }];
    const leads = (trace: Trace) =>
      needed.every((term) => subjectOf(trace.words).some((word) => word.stem === term.word.stem));
    const stating = traces.filter((trace) => trace.senses.at(-1)?.text !== '?');
    // A short section is its own answer; a long one opens with an anecdote as often as not.
    const opening = below.length <= 6 ? stating[0] : stating.slice(0, 10).find(leads);
    return opening ? [{ answer: opening.text, traces: [opening], confidence: 0.55 * sure }] : [];
  });
  return best(findings, 1, (finding) => finding.confidence)[0];
}
