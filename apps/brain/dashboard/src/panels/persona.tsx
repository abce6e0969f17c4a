import { signal } from '@preact/signals';
import { useEffect, useId, useState } from 'preact/hooks';
import { asSentence, decimal, label } from '../format.ts';
import { Empty, Section, Share } from '../parts.tsx';
import { attempt, call } from '../server/client.ts';
import { latestOnly } from '../server/fetched.ts';
import { watch } from '../server/live.ts';

/** Long enough for a state that was sent before a change to have passed. */
const SETTLE_MS = 1000;
/** A lower level shows as 0%. */
const TRACE = 0.005;

const persona = watch(({ life }) => life?.persona);
const substances = watch(
  ({ life }) => life && { allowed: life.chemistry.substancesAllowed, levels: life.chemistry.substances },
);

/** Traits as the user has just set them, which the state does not yet show. */
const moved = signal<Record<string, number>>({});
let settling: number | undefined;

const sendTraits = latestOnly(async (traits: Record<string, number>) => {
  await attempt(() => call('PATCH /api/persona', { body: { traits } }));
  if (traits === moved.value) settling = window.setTimeout(() => (moved.value = {}), SETTLE_MS);
});

function move(trait: string, value: number): void {
  clearTimeout(settling);
  moved.value = { ...moved.value, [trait]: value };
  sendTraits(moved.value);
}

function Slider({ trait, value }: { trait: string; value: number }) {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>{label(trait)}</label>
      <span aria-hidden="true">{decimal(value)}</span>
      <input
        id={id}
        type="range"
        min={0}
        max={1}
        step={0.01}
        value={value}
        style={{ '--filled': `${100 * value}%` }}
        onInput={({ currentTarget }) => move(trait, currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Name({ name }: { name: string }) {
  const [draft, setDraft] = useState(name);
  useEffect(() => setDraft(name), [name]);
  const submit = (event: Event) => {
    event.preventDefault();
    attempt(() => call('PATCH /api/persona', { body: { name: draft } }));
  };
  return (
    <form class="inline" onSubmit={submit}>
      <input
        type="text"
        aria-label="Name"
        required
        value={draft}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      />
      <button type="submit">Rename</button>
    </form>
  );
}

function Offer({ names }: { names: string[] }) {
  const [substance, setSubstance] = useState(names[0]);
  const [outcome, setOutcome] = useState('');
  const submit = (event: Event) => {
    event.preventDefault();
    attempt(async () => {
      const { taken, reason } = await call('POST /api/offer', { body: { substance } });
      setOutcome(`${taken ? 'Taken' : 'Refused'}. ${asSentence(reason)}`);
    });
  };
  return (
    <form class="inline" onSubmit={submit}>
      <select
        aria-label="Substance"
        value={substance}
        onChange={({ currentTarget }) => setSubstance(currentTarget.value)}
      >
        {names.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <button type="submit">Offer</button>
      <output class="note">{outcome}</output>
    </form>
  );
}

function Substances() {
  if (!substances.value) return null;
  const { allowed, levels } = substances.value;
  const active = Object.entries(levels).filter(([, level]) => level >= TRACE);
  const toggle = (
    <button type="button" onClick={() => attempt(() => call('PUT /api/substances', { body: { allowed: !allowed } }))}>
      {allowed ? 'Turn off' : 'Turn on'}
    </button>
  );
  return (
    <Section title="Substances" note="A simulation for characters, and not medical information" action={toggle}>
      {allowed && <Offer names={Object.keys(levels)} />}
      <ul class="rows">
        {active.map(([name, level]) => (
          <li key={name}>
            <div>{name}</div>
            <Share name={`Level of ${name}`} value={level} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function PersonaPanel() {
  if (!persona.value) return <Empty>The persona shows while the brain is awake.</Empty>;
  const { name, about, traits } = persona.value;
  return (
    <>
      <Section title="Traits" note="A change acts on the next tick, and is kept">
        <div class="sliders">
          {Object.entries({ ...traits, ...moved.value }).map(([trait, value]) => (
            <Slider key={trait} trait={trait} value={value} />
          ))}
        </div>
      </Section>
      <Section title="Name" note={about.join(' ')}>
        <Name name={name} />
      </Section>
      <Substances />
    </>
  );
}
