import { FileText } from 'lucide-preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { LatestThought } from '../stage/thoughts.tsx';
import { Composer } from './composer.tsx';
import { chooseFiles } from './files.tsx';
import { Reply } from './reply.tsx';
import { isSettled, retry, send, type Turn, turns } from './transcript.ts';

const OPENERS = ['What can you do?', 'Tell me about the Moon', 'Build a timer', 'Draw something'];
/** A reader who is this close to the end is following the conversation. */
const FOLLOWING_PIXELS = 80;

function Welcome() {
  return (
    <div class="welcome">
      <h2>Teach it something, then ask.</h2>
      <p>
        Tell it a fact or give it a document. It answers from its own synapses, shows where each answer came from, and
        says so when it does not know.
      </p>
      <button type="button" class="primary" onClick={chooseFiles}>
        <FileText />
        Give it a file
      </button>
      <div class="suggestions">
        <p class="note">Or try one of these</p>
        {OPENERS.map((text) => (
          <button key={text} type="button" onClick={() => send(text)}>
            {text}
          </button>
        ))}
      </div>
    </div>
  );
}

function Exchange({ turn }: { turn: Turn }) {
  const { said, isFile, reply, result, error, canRetry, followUp, progress } = turn;
  return (
    <div class="exchange">
      <p class={isFile ? 'said file' : 'said'} dir="auto">
        {isFile && <FileText />}
        {said}
      </p>
      {reply && <Reply turn={turn} reply={reply} />}
      {(result ?? error) && (
        <p class={error ? 'outcome bad' : 'outcome'}>
          <span>{result ?? error}</span>
          {followUp && (
            <button type="button" onClick={() => send(followUp)}>
              {followUp}
            </button>
          )}
          {canRetry && (
            <button type="button" onClick={() => retry(turn)}>
              Try again
            </button>
          )}
        </p>
      )}
      {!isSettled(turn) && <p class="outcome waiting">{progress ?? (isFile ? 'Reading…' : 'Thinking…')}</p>}
    </div>
  );
}

/** A turn is drawn again only when it changes. */
const Remembered = ({ turn }: { turn: Turn }) => useMemo(() => <Exchange turn={turn} />, [turn]);

export function Chat() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const follow = () => {
    if (following.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  };
  useLayoutEffect(() => {
    following.current = true;
    follow();
  }, [turns.value.at(-1)?.id]);
  useEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const lastTop = useRef(0);
  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) => {
    // A reply can grow between a scroll and its event, so only a move upwards ends the following.
    if (scrollHeight - scrollTop - clientHeight < FOLLOWING_PIXELS) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  };

  return (
    <section class="chat" aria-label="Chat">
      <LatestThought />
      <div ref={scroller} class="transcript" onScroll={onScroll}>
        <div role="log" aria-label="Conversation">
          {turns.value.length === 0 && <Welcome />}
          {turns.value.map((turn) => (
            <Remembered key={turn.id} turn={turn} />
          ))}
        </div>
      </div>
      <Composer />
    </section>
  );
}
