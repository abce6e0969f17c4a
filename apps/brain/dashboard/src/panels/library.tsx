import { Download, FileText, MessageCircle, Plus } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SourceInfo } from '../../../src/api.ts';
import { chooseFiles } from '../chat/files.tsx';
import { compact, count } from '../format.ts';
import { Awaited, Empty, Figures, PAGE, Pager, Section } from '../parts.tsx';
import { attempt, call } from '../server/client.ts';
import { useFetched } from '../server/fetched.ts';
import { watch } from '../server/live.ts';

const revision = watch(({ revisions }) => revisions.sources);
const totals = watch(({ language }) => ({
  Words: compact(language.words),
  Engrams: compact(language.engrams),
  Synapses: compact(language.synapses),
  'Awaiting sleep': compact(language.unconsolidated),
}));

/** Forgetting cannot be undone, so the button asks once more. It stays the same element, and so keeps the focus. */
function Forget({ source, title }: SourceInfo) {
  const [stage, setStage] = useState<'idle' | 'asking' | 'forgetting'>('idle');
  const button = useRef<HTMLButtonElement>(null);
  const cancel = () => stage === 'asking' && setStage('idle');
  const press = async () => {
    if (stage === 'idle') setStage('asking');
    if (stage !== 'asking') return;
    setStage('forgetting');
    if (!(await attempt(() => call('DELETE /api/sources', { query: { source } })))) setStage('idle');
  };
  useLayoutEffect(() => {
    const element = button.current;
    const list = element?.closest<HTMLElement>('.listing');
    return () => {
      if (element === document.activeElement) list?.focus();
    };
  }, []);
  const text = { idle: 'Forget', asking: 'Forget for good', forgetting: 'Forgetting…' }[stage];
  return (
    <button
      ref={button}
      type="button"
      class={stage === 'idle' ? 'quiet' : 'danger'}
      aria-label={`${text}: ${title}`}
      onClick={(event) => event.detail < 2 && press()}
      onBlur={cancel}
      onKeyDown={({ key }) => key === 'Escape' && cancel()}
    >
      {text}
    </button>
  );
}

function Sources({ kind, whenEmpty }: { kind: 'document' | 'told'; whenEmpty: string }) {
  const [offset, setOffset] = useState(0);
  const { value: page, error } = useFetched(
    'GET /api/sources',
    { query: { kind, offset, limit: PAGE } },
    revision.value,
  );
  if (!page) return <Awaited error={error} />;
  return (
    <div class="listing" tabIndex={-1}>
      {page.total === 0 && <Empty>{whenEmpty}</Empty>}
      <ul class="rows">
        {page.items.map((item) => (
          <li key={item.source}>
            {kind === 'told' ? <MessageCircle /> : <FileText />}
            <div>
              <p class={item.correctedBy ? 'struck' : undefined} dir="auto">
                {item.title}
              </p>
              {kind === 'document' && (
                <p class="note">
                  {count(item.sentences, 'sentence')} · {count(item.words, 'word')}
                  {item.unread && (
                    <span title={item.unread.join('\n')}> · {count(item.unread.length, 'part')} not read</span>
                  )}
                </p>
              )}
            </div>
            {item.correctedBy && <span class="tag">Corrected</span>}
            <Forget {...item} />
          </li>
        ))}
      </ul>
      <Pager offset={offset} total={page.total} onMove={setOffset} />
    </div>
  );
}

const Totals = () => totals.value && <Figures values={totals.value} />;

export function LibraryPanel() {
  const add = (
    <button type="button" onClick={chooseFiles}>
      <Plus />
      Add files
    </button>
  );
  const backup = (
    <a class="button" href="api/export" download>
      <Download />
      Export
    </a>
  );
  return (
    <>
      <Totals />
      <Section title="Documents" note="Text, PDF, Office files, books, mail and scans" action={add}>
        <Sources kind="document" whenEmpty="It has read nothing of yours yet. Drop files anywhere on this page." />
      </Section>
      <Section title="Told facts">
        <Sources kind="told" whenEmpty="State a fact in the chat, and it appears here." />
      </Section>
      <Section title="The whole brain" note="One file, which “brain import” takes back" action={backup} />
    </>
  );
}
