import { useState } from 'preact/hooks';
import type { RuneInfo } from '../../../src/api.ts';
import { label, moment, whole } from '../format.ts';
import { Awaited, Empty, PAGE, Pager, Section, Share } from '../parts.tsx';
import { useFetched } from '../server/fetched.ts';
import { watch } from '../server/live.ts';

const memory = watch(({ life }) => life?.memory);
const revision = watch(({ revisions }) => revisions.runes);

interface TierProps {
  name: string;
  note: string;
  total: number;
  measure?: string;
  items: { text: string; share?: number; detail?: string }[];
}

function Tier({ name, note, total, measure = 'Strength', items }: TierProps) {
  return (
    <Section title={name} note={note} action={<span class="tag">{whole(total)}</span>}>
      {items.length === 0 && <Empty>Nothing here now.</Empty>}
      <ul class="rows">
        {items.map(({ text, share, detail }, index) => (
          <li key={index}>
            <div>
              <p class="clamped" dir="auto">
                {text}
              </p>
              {detail && <p class="note">{detail}</p>}
            </div>
            {share !== undefined && <Share name={measure} value={share} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Tiers() {
  if (!memory.value) return <Empty>The memory tiers show while the brain is awake.</Empty>;
  const { working, episodes, schemas, identity, counts } = memory.value;
  return (
    <div class="pair">
      <Tier
        name="Working memory"
        note="Fades in seconds"
        total={counts.working}
        items={working.map(({ text, strength }) => ({ text, share: strength }))}
      />
      <Tier
        name="Identity"
        note="What it takes itself to be"
        total={counts.identity}
        items={identity.map((text) => ({ text }))}
      />
      <Tier
        name="Episodes"
        note="The most salient; they fade over weeks"
        total={counts.episodes}
        measure="Salience"
        items={episodes.map(({ text, salience, count, at }) => ({
          text,
          share: salience,
          detail: count > 1 ? `${moment(at)} · ${count} times` : moment(at),
        }))}
      />
      <Tier
        name="Schemas"
        note="What recurs, drawn out in sleep"
        total={counts.schemas}
        items={schemas.map(({ name, strength }) => ({ text: name, share: strength }))}
      />
    </div>
  );
}

function Rune({ text, confidence, status, contradicted, frozen, createdAt }: RuneInfo) {
  return (
    <li>
      <div>
        <p class={status === 'live' ? undefined : 'struck'} dir="auto">
          {text}
        </p>
        <p class="note">{moment(createdAt)}</p>
      </div>
      {status !== 'live' && <span class="tag">{label(status)}</span>}
      {contradicted && <span class="tag warn">Contradicted</span>}
      {frozen && <span class="tag">Frozen</span>}
      <Share name="Confidence" value={confidence} />
    </li>
  );
}

function Runes() {
  const [offset, setOffset] = useState(0);
  const { value: page, error } = useFetched('GET /api/runes', { query: { offset, limit: PAGE } }, revision.value);
  if (!page) return <Awaited error={error} />;
  if (page.total === 0) return <Empty>Each fact that you tell it becomes a rune.</Empty>;
  return (
    <>
      <ul class="rows">
        {page.items.map((rune) => (
          <Rune key={rune.id} {...rune} />
        ))}
      </ul>
      <Pager offset={offset} total={page.total} onMove={setOffset} />
    </>
  );
}

export function MemoryPanel() {
  return (
    <>
      <Section title="Runes" note="Lasting notes, whose confidence grows over weeks of use">
        <Runes />
      </Section>
      <Tiers />
    </>
  );
}
