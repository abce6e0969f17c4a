import { PencilLine, ThumbsUp, Volume2, Waypoints } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChatReply } from '../../../src/api.ts';
import { IconButton } from '../parts.tsx';
import { attempt } from '../server/client.ts';
import { Cells, cellsOf, Marked, Provenance, Quotes } from './evidence.tsx';
import { correct, praise, type Turn } from './transcript.ts';
import { speak } from './voice.ts';
import { Built, Drawn, Save } from './works.tsx';

const KINDS: Record<ChatReply['kind'], { name: string; meaning: string }> = {
  recalled: { name: 'Recalled', meaning: 'From something that it read, was told or was taught' },
  composed: { name: 'Composed', meaning: 'Its own words, which need not be true' },
  learned: { name: 'Learned', meaning: 'It has stored this as a fact' },
  undone: { name: 'Forgotten', meaning: 'It has erased this from its home' },
  talk: { name: 'Talk', meaning: 'It stored no fact' },
  unknown: { name: 'Does not know', meaning: 'No memory answered well enough' },
  built: { name: 'Built', meaning: 'It runs in a sandbox, with no network' },
  drawn: { name: 'Drawn', meaning: 'From what it saw or imagined' },
};

function Correction({ turn, onClose }: { turn: Turn; onClose(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => field.current?.focus(), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    if (await attempt(() => correct(turn, field.current?.value.trim() ?? ''))) onClose();
    setBusy(false);
  };
  return (
    <form class="correction" onSubmit={submit} onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <label>
        The right answer or fact
        <input ref={field} type="text" required defaultValue={turn.reply?.answer?.sentence ?? ''} />
      </label>
      <button type="submit" class="primary">
        Teach
      </button>
      <button type="button" onClick={onClose}>
        Cancel
      </button>
    </form>
  );
}

export function Reply({ turn, reply }: { turn: Turn; reply: ChatReply }) {
  const [open, setOpen] = useState<'cells' | 'correction' | null>(null);
  const toggle = (part: typeof open) => () => setOpen(open === part ? null : part);
  const correctButton = useRef<HTMLButtonElement>(null);
  const closeCorrection = () => {
    setOpen(null);
    correctButton.current?.focus();
  };
  const { kind, spoken, answer, component, drawing } = reply;
  const cells = cellsOf(reply);

  return (
    <article class="reply">
      <p class="words" dir="auto">
        <Marked sentence={spoken} answer={answer?.answer} />
      </p>
      {spoken !== reply.reply && <p class="note">Plainly: {reply.reply}</p>}
      {answer && <Quotes answer={answer} reply={reply.reply} />}
      {component && <Built {...component} />}
      {drawing && <Drawn {...drawing} />}
      <footer>
        <span class={`tag ${kind}`} title={KINDS[kind].meaning}>
          {KINDS[kind].name}
        </span>
        {reply.composed && <span>Its own words, not a fact</span>}
        {answer && <Provenance answer={answer} />}
        <div class="actions">
          {component && <Save name={`${component.template}.html`} type="text/html" text={component.document} />}
          {drawing && <Save name="drawing.svg" type="image/svg+xml" text={drawing.svg} />}
          <IconButton icon={ThumbsUp} name="Praise" aria-pressed={turn.praised ?? false} onClick={() => praise(turn)} />
          {(answer || kind === 'unknown') && (
            <IconButton
              ref={correctButton}
              icon={PencilLine}
              name={kind === 'unknown' ? 'Teach the answer' : 'Correct'}
              aria-expanded={open === 'correction'}
              onClick={toggle('correction')}
            />
          )}
          <IconButton icon={Volume2} name="Speak" onClick={() => attempt(() => speak(spoken))} />
          {cells && (
            <IconButton icon={Waypoints} name="Cells" aria-expanded={open === 'cells'} onClick={toggle('cells')} />
          )}
        </div>
      </footer>
      {open === 'cells' && cells && <Cells layers={cells} />}
      {open === 'correction' && <Correction turn={turn} onClose={closeCorrection} />}
    </article>
  );
}
