import { ExternalLink } from 'lucide-preact';
import type { DonorInfo } from '../../../src/api.ts';
import { ABSENT, compact, label, whole } from '../format.ts';
import { Empty, Figures, Section } from '../parts.tsx';
import { watch } from '../server/live.ts';

const pool = watch(({ pool }) => pool);
export const hasPool = watch(({ pool }) => Boolean(pool));

const megabytes = (bytes: number) => `${compact(bytes / 1e6)} MB`;

function Row({ name, backend, state, reason, shards, cells, speed, parity }: DonorInfo) {
  const ranges = shards.map(({ population, from, to }) => `${label(population)} ${whole(from)} to ${whole(to)}`);
  return (
    <tr>
      <th scope="row">
        <p dir="auto">{name}</p>
        <p class="note">{[label(state), backend, reason].filter(Boolean).join(' · ')}</p>
      </th>
      <td title={ranges.join('\n')}>{whole(shards.length)}</td>
      <td>{compact(cells)}</td>
      <td>{speed > 0 ? compact(speed) : ABSENT}</td>
      <td>{parity ? <span class={parity === 'clean' ? 'tag clean' : 'tag warn'}>{label(parity)}</span> : ABSENT}</td>
    </tr>
  );
}

export function PoolPanel() {
  if (!pool.value) return null;
  const { server, connected, bytesSent, bytesReceived, donors } = pool.value;
  const donate = (
    <a class="button" href="donate/" target="_blank" rel="noopener">
      <ExternalLink />
      Donor page
    </a>
  );
  return (
    <>
      <Figures
        values={{
          Broker: connected ? 'Up' : 'Down',
          Working: whole(donors.filter(({ shards }) => shards.length > 0).length),
          Sent: megabytes(bytesSent),
          Received: megabytes(bytesReceived),
        }}
      />
      <Section title="Donors" note={`Machines lent through ${server}`} action={donate}>
        {donors.length === 0 ? (
          <Empty>No donor has joined. Run “brain donate” on another machine, or open the donor page there.</Empty>
        ) : (
          <table class="donors">
            <thead>
              <tr>
                {['Donor', 'Shards', 'Cells', 'Updates a second', 'Parity'].map((column) => (
                  <th key={column} scope="col" class="note">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {donors.map((donor) => (
                <Row key={donor.id} {...donor} />
              ))}
            </tbody>
          </table>
        )}
      </Section>
    </>
  );
}

export function PoolHint() {
  if (hasPool.value !== false) return null;
  return (
    <p class="note">
      This brain runs on one machine. To borrow others, run “brain pool init”, then “brain serve --pool URL”.
    </p>
  );
}
