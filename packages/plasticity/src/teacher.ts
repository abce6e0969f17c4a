import { checkKeys, checkNumber, InputError, unknownName } from '@brain/compute';
import { type Activity, Drive, GrowingSynapses, Synapses } from '@brain/sparse';
import { restsWhenSilent } from './analysis.ts';
import type { LearningRule, RuleOptions } from './define.ts';
import { type Averager, compileAverager, compileKernel, type Kernel, type Slowing, USES } from './kernel.ts';
import { Presenter, type Reach } from './presenter.ts';
import { antiHebb, predictiveError } from './rules.ts';

export interface TeacherOptions {
  /** Whether a synapse grows where both cells are active. The default is true for `GrowingSynapses`. */
  grow?: boolean;
  /** By default a rule that was given a rate keeps it, and one that was not slows with each use of the target. */
  slowing?: Slowing | false;
  /** Leaves alone every synapse that has a silent end, even if the rule would change it, as Oja's decay does. */
  coactiveOnly?: boolean;
}

export interface Lesson {
  /** The number of identical presentations. Default 1. */
  dose?: number;
  /** Multiplies the rate. Default 1. */
  gain?: number;
  /** δ, for a rule that has a `reward` parameter. */
  reward?: number;
}

/** Multiples of the rate at which anti-Hebb weakens a wrong pair, and a cell that lost to the winners. */
const PUSH_GAIN = 2.5;
const INHIBITION_GAIN = 0.3;
/** Unless it has a closed form, a dose costs time in proportion. */
const MAX_DOSE = 1e9;

const COACTIVE: Reach = { silentSources: false, silentTargets: false, everywhere: false };
const PLAIN: Lesson = {};

/** Applies one rule to one projection, on activity that the caller gives. Building it compiles the rule, so keep it. */
export class Teacher {
  readonly synapses: Synapses;
  readonly rule: LearningRule;
  private readonly presenter: Presenter;
  private readonly slowing: Slowing | undefined;
  private readonly reach: Reach;
  private readonly update: Kernel;
  private readonly always: Kernel | undefined;
  private readonly average: Averager | undefined;
  private weaken: Kernel | undefined;
  private correct: Kernel | undefined;
  private readonly error = new Drive();

  constructor(synapses: Synapses, rule: LearningRule, options: TeacherOptions = {}) {
    checkKeys('Teacher', options, ['grow', 'slowing', 'coactiveOnly']);
    if (!(synapses instanceof Synapses))
      throw new InputError('synapses: expected those of @brain/sparse, such as new GrowingSynapses() or wire({...})');
    if (rule?.presentation === undefined) {
      throw new InputError(
        'rule: expected a rule of activity, such as hebb() or defineRule({...}); one of spike times, such as stdp(), runs in a Network',
      );
    }
    const canGrow = synapses instanceof GrowingSynapses;
    if (options.grow && !canGrow)
      throw new InputError('grow: stored synapses cannot grow; use GrowingSynapses.from(synapses)');
    const { update, always, averages, rate } = rule.presentation;
    this.synapses = synapses;
    this.rule = rule;
    this.slowing = checkSlowing(options.slowing ?? (rate === undefined && { per: 'target' }));
    this.presenter = new Presenter(synapses, options.grow ?? canGrow);
    this.presenter.settings.rate = rate ?? (this.slowing ? 1 : rule.params.rate);
    const changes = (...silent: string[]) => !restsWhenSilent(update, ['w', ...Object.keys(rule.state)], silent);
    this.reach = options.coactiveOnly
      ? COACTIVE
      : { silentSources: changes('x'), silentTargets: changes('y'), everywhere: changes('x', 'y') };
    this.update = compileKernel(rule, update, this.slowing);
    this.always = always.length > 0 ? compileKernel(rule, always, this.slowing) : undefined;
    this.average = averages.length > 0 ? compileAverager(rule) : undefined;
  }

  /** Presents `pre` on the sources together with `post` on the targets. */
  teach(pre: Activity, post: Activity, lesson: Lesson = PLAIN): void {
    this.presenter.load(pre, post, 'post');
    this.present(lesson, false);
  }

  /** `teach` with no search, for a caller who knows that none of the active pairs has a synapse, as with a new cell. */
  bind(pre: Activity, post: Activity, lesson: Lesson = PLAIN): void {
    this.presenter.load(pre, post, 'post');
    this.present(lesson, true);
  }

  /** Teaches the right targets by the rule, and weakens the wrong ones by anti-Hebb at 2.5 times the rate. */
  pushPull(pre: Activity, right: Activity, wrong: Activity, lesson: Lesson = PLAIN): void {
    this.presenter.load(pre, right, 'right');
    this.push(pre, wrong, 'wrong', lesson, PUSH_GAIN);
    this.teach(pre, right, lesson);
  }

  /** Lateral inhibition: anti-Hebb at 0.3 times the rate, onto targets that were active but did not win. */
  inhibit(pre: Activity, losers: Activity, lesson: Lesson = PLAIN): void {
    this.push(pre, losers, 'losers', lesson, INHIBITION_GAIN);
  }

  /** Corrects by `target` less what `pre` now predicts, scaled to a maximum of 1, and then teaches by the rule. */
  predict(pre: Activity, target: Activity, lesson: Lesson = PLAIN): void {
    const { presenter, error } = this;
    this.correct ??= this.borrow(predictiveError);
    // The prediction changes with every presentation, so a dose cannot be taken in one pass.
    const once = { ...lesson, dose: 1 };
    for (let dose = this.prepare(lesson, 1, false); dose > 0; dose--) {
      presenter.load(pre, target, 'target');
      const { cells, values, count } = presenter.pre;
      this.synapses.propagate({ cells: cells.subarray(0, count), values: values.subarray(0, count) }, error.clear());
      const peak = error.count > 0 ? error.values[error.argmax()] : 0;
      for (const cell of error.touched) error.values[cell] *= peak > 0 ? -1 / peak : 0;
      for (let i = 0; i < presenter.post.count; i++) error.add(presenter.post.cells[i], presenter.post.values[i]);
      presenter.load(
        pre,
        { cells: error.touched, values: Float32Array.from(error.touched, (cell) => error.values[cell]) },
        'error',
      );
      this.prepare(once, 1, false);
      presenter.apply(this.correct, COACTIVE, false);
      this.teach(pre, target, once);
    }
  }

  /** A copy of one of the rule's averages, by target, or of one of its state variables, by slot. */
  read(name: string): Float32Array {
    const { rule, synapses } = this;
    const average = rule.presentation.averages.find((other) => other.name === name);
    if (average)
      return synapses
        .state(name, 'target')
        .slice(0, synapses.targets)
        .map((value) => value + average.initial);
    if (Object.hasOwn(rule.state, name)) return synapses.state(name).map((value) => value + rule.state[name]);
    throw unknownName(rule.name, name, [
      ...rule.presentation.averages.map((other) => other.name),
      ...Object.keys(rule.state),
    ]);
  }

  /** Another rule's update, under this one's bounds, metaplastic factor and slowing. */
  private borrow(make: (options: RuleOptions) => LearningRule): Kernel {
    const other = make({ bounds: this.rule.bounds, metaplastic: this.rule.presentation.metaplastic });
    return compileKernel(other, other.presentation.update, this.slowing);
  }

  private push(pre: Activity, post: Activity, name: string, lesson: Lesson, gain: number): void {
    this.weaken ??= this.borrow(antiHebb);
    this.presenter.load(pre, post, name);
    this.prepare(lesson, gain, false);
    this.presenter.apply(this.weaken, COACTIVE, false);
  }

  /** Hands a lesson to the kernels, and returns its dose. */
  private prepare(lesson: Lesson, gain: number, uses: boolean): number {
    const settings = this.presenter.settings;
    if (lesson !== PLAIN) this.checkLesson(lesson);
    settings.dose = lesson.dose ?? 1;
    settings.gain = gain * (lesson.gain ?? 1);
    settings.reward = lesson.reward ?? this.rule.params.reward ?? 0;
    settings.uses = uses;
    return settings.dose;
  }

  private checkLesson(lesson: Lesson): void {
    for (const key in lesson) {
      if (key !== 'dose' && key !== 'gain' && key !== 'reward')
        throw unknownName('lesson', key, ['dose', 'gain', 'reward']);
    }
    if (lesson.dose !== undefined) checkNumber('lesson.dose', lesson.dose, { integer: true, min: 1, max: MAX_DOSE });
    if (lesson.gain !== undefined) checkNumber('lesson.gain', lesson.gain);
    if (lesson.reward === undefined) return;
    checkNumber('lesson.reward', lesson.reward);
    if (this.rule.params.reward === undefined)
      throw new InputError(`lesson.reward: ${this.rule.name} takes no reward; use threeFactor()`);
  }

  private present(lesson: Lesson, fresh: boolean): void {
    const { presenter, always, average, synapses } = this;
    const { settings, post } = presenter;
    const dose = this.prepare(lesson, 1, true);
    // State that lies outside the active synapses changes between presentations, so those take a pass each.
    const passes = always || average ? dose : 1;
    settings.dose = dose / passes;
    for (let pass = 0; pass < passes; pass++) {
      presenter.apply(this.update, this.reach, fresh && pass === 0);
      average?.(synapses, (target) => post.valueAt(target), settings);
      if (always) {
        settings.uses = false;
        presenter.applyToAll(always);
        settings.uses = true;
      }
      this.countUses(settings.dose);
    }
  }

  private countUses(dose: number): void {
    const per = this.slowing?.per;
    if (per === undefined || per === 'synapse') return;
    const { cells, count } = per === 'source' ? this.presenter.pre : this.presenter.post;
    const size = per === 'source' ? this.synapses.sources : this.synapses.targets;
    const uses = this.synapses.state(USES, per);
    for (let i = 0; i < count; i++) if (cells[i] < size) uses[cells[i]] += dose;
  }
}

function checkSlowing(slowing: Slowing | false): Slowing | undefined {
  if (slowing === false) return undefined;
  checkKeys('slowing', slowing, ['per', 'power', 'floor']);
  const owners = ['target', 'source', 'synapse'];
  if (!owners.includes(slowing.per)) throw unknownName('slowing.per', String(slowing.per), owners);
  return {
    per: slowing.per,
    power: checkNumber('slowing.power', slowing.power ?? 1, { min: 0 }),
    floor: checkNumber('slowing.floor', slowing.floor ?? 0, { min: 0 }),
  };
}
