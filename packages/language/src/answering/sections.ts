import { Role } from '../hippocampus/hippocampus.ts';
import { isAuxiliary, isNoun } from '../senses/word.ts';
import { subjectOf } from './clause.ts';
import { isFrame, isPerson, type Scratch, share } from './cue.ts';
import { best } from './evidence.ts';
import { type Finding, LONGEST_LIST, listed } from './finding.ts';
import { type Cue, Match } from './match.ts';
import type { Trace } from './trace.ts';

/** Headings under which a text says how to do what its title names. */
const STEPS = /^(method|instructions|directions|steps|procedure|preparation)\W*$/i;

/** What stands under a heading, a lead-in or a question that says all that the question says. */
export function underHeading(cue: Cue, scratch: Scratch): Finding | undefined {
  const { probe, needed, question } = cue;
  const { role, passage } = probe.memory.tags;
  const { scope } = probe.memory.projections;
  const findings = [...probe.drive(cue.terms, scratch.question).top(40).cells].flatMap((engram): Finding[] => {
    const lastWord = probe.memory.lexicon.words.names[probe.memory.replay(engram).at(-1) ?? 0];
    if (scope.fanOut(engram) === 0 && lastWord !== '?') return [];
    const title = probe.trace(engram);
    const covered = share(needed, (term) => title.presence(term).titled > 0 || isPerson(term.word));
    if (covered < 0.6 || role[engram] === Role.prompt) return [];
    const asks = title.senses.at(-1)?.text === '?';
    const under = (above: number) => [...scope.row(above).cells.subarray(0, LONGEST_LIST)];
    const isSteps = (each: number) => role[each] === Role.heading && STEPS.test(probe.memory.text(each));
    const steps = question.kind === 'how' ? under(engram).find(isSteps) : undefined;
    const own = under(steps ?? engram).filter((each) => probe.states(each));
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
    const [sort] = cue.terms.filter(
      ({ word }) => isNoun(word) && question.sortal.includes(word) && question.kind === 'what',
    );
    if (
      sort &&
      !isFrame(sort.word) &&
      ![title, ...traces].some((trace) => new Match(cue, trace).accountsFor(sort, 'titled'))
    )
      return [];
    const leads = (trace: Trace) =>
      needed.every((term) => subjectOf(trace.words).some((word) => word.stem === term.word.stem));
    // A question that opens a longer paragraph is often rhetorical.
    const sure = covered * (0.7 + 0.25 * match.explained) * (reply && title.neighbour(3) ? 0.5 : 1);
    if (
      asks &&
      question.kind === 'yesno' &&
      !title.words.some((word, i) => i < 3 && isAuxiliary(word) && title.words[i - 1]?.tag !== 'WH')
    )
      return [];
    if (asks) {
      // Directions often open with the problem, and come to the point a sentence or two later.
      const prose = traces.findIndex((trace) => trace.role !== Role.sentence);
      const defining = question.topic && traces.find(leads);
      const told = defining
        ? [defining]
        : traces.slice(0, question.kind === 'how' ? Math.min(3, prose < 0 ? 3 : prose) || 1 : 1);
      const answer = told.map(({ text }) => text).join(' ');
      return [{ answer: answer.replace(/^A(nswer)?[:.] /, ''), traces: told, confidence: sure }];
    }
    if (/^(count|amount|when|yesno|why)$/.test(question.kind)) return [];
    // A heading that lacks the very act does not say who did it.
    if (question.kind === 'who' && needed.some((term) => title.presence(term).titled < 1)) return [];
    const items = traces.filter((trace) => trace.role === Role.item && !trace.neighbour(-1));
    const code = traces.find((trace) => trace.role === Role.code);
    const early = (trace?: Trace) => trace !== undefined && traces.indexOf(trace) <= 2;
    if (early(items[0])) {
      const whole = (item: Trace) =>
        traces.filter((trace) => passage[trace.engram] === item.engram).map(({ text }) => text);
      const cut = scope.fanOut(steps ?? engram) > LONGEST_LIST && traces.at(-1)?.role === Role.item;
      const texts = items.map((item) => (steps ? whole(item).join(' ') : item.text));
      return [{ answer: listed(texts, cut), traces: items, confidence: sure }];
    }
    // Code shows how, and does not say what a thing is.
    const defines = !!question.topic && traces[0].role === Role.sentence;
    if (code && early(code) && !defines && (question.kind === 'how' || (question.kind === 'what' && !sort)))
      return [{ answer: code.text, traces: [code], confidence: sure }];
    const stating = traces.filter((trace) => trace.senses.at(-1)?.text !== '?');
    // A short section is its own answer; a long one opens with an anecdote as often as not.
    const names = (trace: Trace) => needed.length > 1 && needed.every((term) => trace.presence(term).exact);
    const opening =
      below.length <= 6 ? stating[0] : (stating.slice(0, 10).find(leads) ?? stating.slice(0, 1).find(names));
    return opening ? [{ answer: opening.text, traces: [opening], confidence: 0.55 * sure }] : [];
  });
  return best(findings, 1, (finding) => finding.confidence)[0];
}
