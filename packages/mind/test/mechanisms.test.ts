import { cosine } from '@brain/text/maths';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ACTIONS, CLUSTERS, PERSONAS, TRACTS } from '../src/index.ts';
import { toLevels, toPools, wordPattern } from '../src/words.ts';
import { brain, each, expectAbove, lesioned, mean, run, SEEDS, spread, utterance, vectorOf } from './experiment.ts';

let minds = [];
beforeAll(async () => {
  minds = await each(SEEDS, (seed) => brain({ seed }));
});
beforeEach(async () => {
  for (const mind of minds) {
    mind.setPersona('default');
    mind.setChemistry({});
    mind.forget({ source: 'test' });
    await run(mind, 15);
  }
});
afterAll(() => each(minds, (mind) => mind.dispose()));

const say = (mind, text, extra = {}) => mind.perceive({ ...utterance(text), source: 'test', ...extra });
const meanOf = (readings, key) => mean(readings.map((reading) => Number(reading[key])));
const meanRate = (readings, clusters = CLUSTERS) =>
  mean(readings.flatMap(({ rates }) => clusters.map((name) => rates[name])));
/** The measure in intact brains, and with the part cut. */
const compare = async (part, measure) => [await each(minds, measure), await each(minds, lesioned(part, measure))];
const settledRate =
  (clusters, ticks = 120) =>
  async (mind) =>
    meanRate((await run(mind, 30 + ticks)).slice(30), clusters);

describe('workspace', () => {
  test('ignites for a strong stimulus, and seldom at rest', async () => {
    const rest = await each(minds, async (mind) => meanOf(await run(mind, 200), 'ignited'));
    expect(Math.max(...rest)).toBeLessThan(0.08);
    const [intact, cut] = await compare('workspace', async (mind) => {
      await run(mind, 40);
      mind.stimulate('hypothalamus', 2, 4);
      return mean((await run(mind, 4)).map(({ ignited, winner }) => Number(ignited && winner === 'hypothalamus')));
    });
    expect(Math.min(...intact)).toBeGreaterThanOrEqual(0.75);
    expect(cut).toEqual([0, 0, 0]);
  });

  test('broadcasts what won to other clusters, and favours its words unless just said', async () => {
    const favoured = [];
    const [intact, cut] = await compare('workspace', async (mind) => {
      await run(mind, 40);
      const echoes = [];
      await run(mind, 68, (tick) => {
        if (tick % 30 === 0) say(mind, 'owl', { wordVectors: { owl: vectorOf('owl'), tax: vectorOf('tax') } });
        if (tick % 30 > 2 && tick % 30 < 9)
          echoes.push(cosine(wordPattern(mind.activity('mystery')), toPools(vectorOf('owl'))));
      });
      favoured.push(mind.favoured());
      return mean(echoes);
    });
    expectAbove(intact, cut);
    expect(favoured).toEqual([['owl'], ['owl'], ['owl'], [], [], []]);
    const [mind] = minds;
    await run(mind, 40);
    say(mind, 'owl');
    await run(mind, 6);
    expect(mind.favoured()).toContain('owl');
    mind.said(['owl']);
    expect(mind.favoured()).not.toContain('owl');
  });

  test('turns words into an episode', async () => {
    const [intact, cut] = await compare('workspace', async (mind) => {
      mind.forget({ source: 'test' });
      await run(mind, 120, (tick) => tick % 40 === 25 && say(mind, `storm ${tick}`));
      return mind.memory.summary().counts.episodes;
    });
    expectAbove(intact, cut);
    expect(cut).toEqual([0, 0, 0]);
  });

  test('lets a middling bid ignite only near the crest of theta', async () => {
    const middling = [];
    for (const mind of minds) {
      for (let tick = 0; tick < 300; tick++) {
        if (tick % 7 === 0) mind.stimulate(CLUSTERS[(tick / 7) % 7], 0.7, 1);
        const { bids, winner, ignited } = await mind.tick();
        const { theta } = mind.snapshot().clusters[CLUSTERS.indexOf(winner)];
        if (bids[winner] > 0.35 && bids[winner] < 0.57) middling.push({ ignited, crest: Math.cos(theta) });
      }
    }
    const crest = (wanted) =>
      meanOf(
        middling.filter(({ ignited }) => ignited === wanted),
        'crest',
      );
    expect(crest(true)).toBeGreaterThan(crest(false) + 0.3);
  });
});

describe('measures', () => {
  test('Ψ, Φ, gain and coherence each move with input, and none sits at a clamp', async () => {
    const rest = await each(minds, (mind) => run(mind, 60));
    const driven = await each(minds, (mind) => {
      mind.stimulate('cortex', 4, 30);
      return run(mind, 30);
    });
    const of = (runs, key) => runs.map((readings) => meanOf(readings, key));
    for (const key of ['psi', 'phi', 'gain', 'gammaPower']) expectAbove(of(driven, key), of(rest, key), key);
    expectAbove(
      of(rest, 'coherence'),
      of(
        driven.map((readings) => readings.slice(20)),
        'coherence',
      ),
    );
    for (const [key, low, high] of [
      ['phi', 0, 1],
      ['gain', 0.8, 1.5],
      ['coherence', 0, 1],
    ]) {
      for (const readings of rest)
        expect(readings.filter((r) => r[key] > low + 0.001 && r[key] < high - 0.001).length).toBeGreaterThan(55);
    }
  });

  test('Ψ is its formula', async () => {
    const [mind] = minds;
    const { rates: r, phi, psi } = await mind.tick();
    const { arousal, impulsivity, creativity } = PERSONAS.default.traits;
    const firing = mind.snapshot().clusters.reduce((sum, { neurons, rate }) => sum + neurons * rate, 0);
    const mix =
      0.3 * r.amygdala * arousal +
      0.25 * r.cortex * (1 + r.hippocampus) +
      0.2 * (r.cerebellum + r.cortex) * (1 - impulsivity) +
      0.25 * (r.amygdala + r.mystery) * creativity;
    expect(psi).toBeCloseTo(Math.log10((2000 ** 3 / Math.sqrt(firing)) * phi * mix), 10);
  });

  test('teaching raises Ψ, whose gain raises firing', async () => {
    const [intact, cut] = await compare('psi', async (mind) => {
      await run(mind, 100, () => mind.teaching(0));
      const taught = await run(mind, 100, () => mind.teaching(1));
      const after = await run(mind, 100, () => mind.teaching(0));
      expect(meanOf(taught, 'psi')).toBeGreaterThan(meanOf(after, 'psi') + 0.5);
      return meanRate(taught.slice(20)) - meanRate(after.slice(20));
    });
    expectAbove(intact, cut);
  });
});

describe('modules', () => {
  test('the predictor is surprised by words, which makes their episode more salient', async () => {
    const [intact, cut] = await compare('predictor', async (mind) => {
      mind.forget({ source: 'test' });
      await run(mind, 60);
      for (let times = 0; times < 3; times++) say(mind, 'a comet');
      await run(mind, 10);
      return mind.memory.salient()[0].salience;
    });
    expectAbove(intact, cut);
  });

  test('the hippocampus completes a stored pattern in the cortex', async () => {
    const code = toPools(vectorOf('harbour'));
    const cue = toLevels(code.map(Math.sign), 0.1).map((level, pool) => (pool % 4 ? level : 0));
    const [intact, cut] = await compare(
      'recall',
      lesioned('workspace', async (mind) => {
        say(mind, 'harbour', { keep: true });
        await run(mind, 50);
        mind.stimulate('hippocampus', cue, 8);
        await run(mind, 8);
        return mean(
          mind
            .activity('cortex')
            .slice(0, 64)
            .map((value, pool) => value * Math.sign(code[pool]))
            .filter((_, pool) => pool % 4 === 0),
        );
      }),
    );
    expectAbove(intact, cut);
  });

  test('words that recall a bad episode bring back its feeling, and its schema', async () => {
    const [intact, cut] = await compare('recall', async (mind) => {
      for (let times = 0; times < 3; times++)
        mind.memory.remember({ ...utterance('wolf'), source: 'test' }, { valence: -0.9, arousal: 0.9 });
      for (let nights = 0; nights < 2; nights++) mind.sleep();
      await run(mind, 30);
      say(mind, 'wolf');
      expect(cosine(mind.theme(), vectorOf('wolf'))).toBeCloseTo(1, 6);
      return (await run(mind, 8))[7].valence;
    });
    expectAbove(cut, intact);
  });

  test('the amygdala turns a threat into arousal and bad valence, which pass', async () => {
    const [intact, cut] = await compare('amygdala', async (mind) => {
      await run(mind, 40);
      mind.feel('threat');
      const readings = await run(mind, 60);
      expect(Math.abs(readings[59].valence)).toBeLessThan(0.1);
      return readings[7];
    });
    expectAbove(
      intact.map((r) => r.arousal),
      cut.map((r) => r.arousal + 0.25),
    );
    expectAbove(
      cut.map((r) => r.valence),
      intact.map((r) => r.valence + 0.25),
    );
  });

  test('drives raise firing; company lowers the social one, and it returns', async () => {
    expectAbove(...(await compare('drives', settledRate(CLUSTERS, 50))));
    const [mind] = minds;
    const social = () => mind.snapshot().drives.social;
    for (let i = 0; i < 3; i++) say(mind, 'hello');
    const sated = social();
    expect(sated).toBeLessThan(0.35);
    await run(mind, 400);
    expect(social()).toBeGreaterThan(sated + 0.05);
  });

  test('the hypothalamus moves a drive through its own cells', async () => {
    const change = (level) => async (mind) => {
      const before = mind.snapshot().drives.curiosity;
      mind.stimulate('hypothalamus', [0, 0, 0, 0, level, level, level, level], 10);
      await run(mind, 10);
      return mind.snapshot().drives.curiosity - before;
    };
    const resting = await each(minds, change(0));
    expectAbove(await each(minds, change(1)), resting);
  });

  test('the cerebellum brings actions nearer to their aim', async () => {
    const [intact, cut] = await compare('cerebellum', async (mind) => {
      const errors = [];
      for (let tick = 0; tick < 200; tick++) if ((await mind.tick()).acted) errors.push(mind.snapshot().motorError);
      return mean(errors);
    });
    expectAbove(cut, intact);
  });

  test('identity colours each turn', async () => {
    const self = toPools(vectorOf('self'));
    const [intact, cut] = await compare('identity', async (mind) => {
      mind.memory.setSelf([utterance('self')]);
      const leanings = [];
      await run(mind, 160, (tick) => {
        // Each word is followed by its opposite, so that only the identity is left in the mean.
        if (tick % 20 === 0)
          say(mind, 'word', { vector: vectorOf('word').map((value) => (tick % 40 ? -value : value)) });
        if (tick % 20 > 1 && tick % 20 < 9) leanings.push(cosine(wordPattern(mind.activity('cortex')), self));
      });
      return mean(leanings);
    });
    expectAbove(intact, cut);
  });

  test('words lean the state that colours speech', async () => {
    const leaning = (mind) => cosine(mind.speechState(100), vectorOf('ocean'));
    const before = await each(minds, leaning);
    expectAbove(
      await each(minds, async (mind) => {
        say(mind, 'ocean');
        await run(mind, 5);
        return leaning(mind) - 0.15;
      }),
      before,
    );
  });

  test('sleep improves the cortex on what it replayed', async () => {
    const gain = (name) => (mind) => {
      mind.forget({ source: 'test' });
      mind.memory.remember({ ...utterance(name), source: 'test' }, { valence: 0.8, arousal: 0.8 });
      const { errorBefore, errorAfter } = mind.sleep();
      return 1 - errorAfter / errorBefore;
    };
    expect(Math.min(...(await each(minds, gain('fire'))))).toBeGreaterThan(0.2);
    expect(await each(minds, lesioned('replay', gain('flood')))).toEqual([0, 0, 0]);
    for (const mind of minds) mind.setChemistry({ consolidation: -0.8 });
    expect(Math.max(...(await each(minds, gain('frost'))))).toBeLessThan(0.2);
  });
});

describe('traits and chemistry', () => {
  const after = (outcome, key) => async (mind) => {
    await run(mind, 15);
    mind.feel(outcome, 1, null);
    return (await run(mind, 8))[7][key];
  };
  const resting = (key) => async (mind) => meanOf((await run(mind, 20)).slice(10), key);
  const negated = (measure) => async (mind) => -(await measure(mind));
  const stirred = async (mind) => {
    await run(mind, 30);
    say(mind, 'hello');
    return meanRate(await run(mind, 6), ['cortex', 'hippocampus']);
  };
  const social = async (mind) => {
    await run(mind, 100);
    return mind.snapshot().drives.social;
  };
  const reached = async (mind) => {
    const readings = await run(mind, 24, (tick) => mind.stimulate('cortex', tick % 6 < 3 ? 4 : -4, 1));
    return mean(readings.map(({ rates }, tick) => (tick % 6 < 3 ? 1 : -1) * rates.basalGanglia));
  };

  test.each([
    ['arousal', 'the amygdala fires more', settledRate(['amygdala'], 40)],
    ['creativity', 'the mystery cluster fires more', settledRate(['mystery'])],
    ['attachment', 'the hippocampus fires more', settledRate(['hippocampus'], 150)],
    ['speed', 'the cortex fires more', settledRate(['cortex'])],
    ['drive', 'all fire more', settledRate(CLUSTERS, 40)],
    ['volatility', 'a threat frightens more', after('threat', 'fear')],
    ['darkHumour', 'a threat amuses', after('threat', 'reward')],
    ['aggressionThreshold', 'a threat arouses less', negated(after('threat', 'arousal'))],
    ['praiseReward', 'praise pleases more', after('praise', 'valence')],
    ['taskReward', 'success pleases more', after('success', 'valence')],
    ['frustration', 'failure hurts more', negated(after('failure', 'valence'))],
    ['dominance', 'valence is higher', resting('valence')],
    ['fear', 'valence is lower', negated(resting('valence'))],
    ['reward', 'valence is higher', resting('valence')],
    ['coherence', 'phases agree more', async (mind) => meanOf((await run(mind, 150)).slice(100), 'coherence')],
    ['senseGain', 'words stir it more', stirred],
    ['tractGain', 'a stimulus reaches further', reached],
    ['sociability', 'the social drive is higher', social],
    ['devotion', 'the social drive is higher', social],
  ])('with more %s, %s', async (name, _, measure) => {
    const under = (offset) =>
      each(minds, (mind) => {
        mind.setChemistry({ [name]: offset });
        return measure(mind);
      });
    const low = await under(-1);
    expectAbove(await under(1), low);
  });

  test('two personas differ in cluster rates', async () => {
    const calm = await each(minds, settledRate(['amygdala'], 40));
    for (const mind of minds) mind.setPersona('wired');
    expectAbove(await each(minds, settledRate(['amygdala'], 40)), calm);
  });
});

describe('learning', () => {
  const strength = async (mind) => mean(Object.values(await mind.learnedTracts()).map(mean));
  const change = (outcome) => async (mind) => {
    const before = await strength(mind);
    mind.feel(outcome, 1, null);
    await run(mind, 30);
    return (await strength(mind)) - before;
  };

  test('tracts strengthen with reward and weaken with failure, as far as they are plastic', async () => {
    const [rewarded, cut] = await compare('tractLearning', change('praise'));
    expectAbove(rewarded, cut);
    expect(cut).toEqual([0, 0, 0]);
    expectAbove(cut, await each(minds, change('failure')));
    for (const mind of minds) mind.setChemistry({ plasticity: 1 });
    expectAbove(await each(minds, change('praise')), rewarded);
  });

  test('tracts learn most at the crest of gamma', async () => {
    const [intact, cut] = await compare('rhythm', async (mind) => {
      const [crests, changes] = [[], []];
      for (let trial = 0; trial < 15; trial++) {
        crests.push(Math.cos(mind.snapshot().clusters[0].gamma));
        const before = await strength(mind);
        mind.feel('praise', 0.2, null);
        await mind.tick();
        changes.push((await strength(mind)) - before);
      }
      return mean(changes.map((amount, i) => (amount / mean(changes) - 1) * crests[i]));
    });
    expectAbove(intact, cut);
  });

  test('rewarding an action makes it more likely, less so if it is impulsive or reckless', async () => {
    const share = (action) => async (mind) => {
      const actions = (await run(mind, 400)).map(({ acted }) => acted).filter(Boolean);
      expect(ACTIONS).toEqual(expect.arrayContaining(actions));
      return actions.filter((acted) => acted === action).length / actions.length;
    };
    const train = async (mind) => {
      for (let times = 0; times < 12; times++) mind.feel('praise', 2.3, 'build');
      return share('build')(mind);
    };
    const cut = await each(minds, lesioned('selection', train));
    const trained = await each(minds, train);
    expectAbove(trained, cut);
    for (const trait of ['impulsivity', 'recklessness']) {
      for (const mind of minds) mind.setChemistry({ [trait]: 1 });
      expectAbove(trained, await each(minds, share('build')), trait);
    }
    expect(say(minds[0], 'Why?', { question: true })).toBe('reply');
  });
});

describe('tracts', () => {
  /** The source is driven up and down, and each rate is measured in step with it. The thinnest tracts need longer. */
  const response = (source) => async (mind) => {
    const sign = (tick) => (tick % 8 < 4 ? 1 : -1);
    const readings = await run(mind, ['basalGanglia', 'cerebellum'].includes(source) ? 160 : 64, (tick) =>
      mind.stimulate(source, 4 * sign(tick), 1),
    );
    return Object.fromEntries(
      CLUSTERS.map((name) => [name, 2 * mean(readings.map(({ rates }, tick) => sign(tick) * rates[name]))]),
    );
  };

  test.each(CLUSTERS)('those from %s carry a stimulus, and not when cut', async (source) => {
    const cutting = async (tracts) => {
      const heals = minds.flatMap((mind) => tracts.map(({ name }) => mind.lesion(name)));
      const responses = await each(minds, response(source));
      for (const heal of heals) heal();
      return responses;
    };
    // With every other tract cut, no two-step route can stand in for the one under test.
    const intact = await cutting(TRACTS.filter(({ from }) => from !== source));
    const cut = await cutting(TRACTS);
    for (const { name, to } of TRACTS.filter(({ from }) => from === source)) {
      const [reached, left] = [intact, cut].map((responses) => responses.map((rates) => rates[to]));
      expectAbove(reached, left, name);
      expect(mean(left)).toBeLessThan(0.002 + 2 * spread(left));
    }
  });
});

describe('controller', () => {
  test.each([
    [0.085, null],
    [0.3, 'high'],
    [0.01, 'low'],
  ])('given a target of %f, it reaches it or is pinned: %s', async (target, pinned) => {
    const mind = await brain({ neurons: 1000, controller: { target, seconds: 1.5 } });
    const heal = mind.lesion('controller');
    expect(meanRate(await run(mind, 100))).toBeCloseTo(0.075, 2);
    heal();
    const rate = meanRate((await run(mind, 500)).slice(300));
    expect(mind.snapshot().controller.pinned).toBe(pinned);
    expect(Math.abs(rate - target) < 0.001).toBe(pinned === null);
    await mind.dispose();
  });
});
