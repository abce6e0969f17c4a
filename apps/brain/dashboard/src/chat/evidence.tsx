import type { BrainAnswer, ChatReply } from '../../../src/api.ts';
import { Share } from '../parts.tsx';

/** Marks the short answer within its sentence. */
function Marked({ sentence, answer }: { sentence: string; answer: string | null }) {
  const start = answer && answer.length < sentence.length - 1 ? sentence.indexOf(answer) : -1;
  if (!answer || start < 0) return <>{sentence}</>;
  return (
    <>
      {sentence.slice(0, start)}
      <mark>{answer}</mark>
      {sentence.slice(start + answer.length)}
    </>
  );
}

function origin({ source, title, heading }: BrainAnswer): string {
  if (source?.startsWith('told:')) return 'You told it';
  const name = title ?? source ?? '';
  return heading && !name.includes(heading) ? `${name} › ${heading}` : name;
}

/** The sentences behind an answer, where they came from, and how sure the brain is. */
export function Evidence({ answer, reply }: { answer: BrainAnswer; reply: string }) {
  if (answer.answer === null) return null;
  const all = answer.support.length > 0 ? answer.support.map(({ sentence }) => sentence) : [answer.sentence ?? ''];
  const unsaid = [...new Set(all)].filter((sentence) => !reply.includes(sentence));
  return (
    <figure class="evidence">
      {unsaid.map((sentence) => (
        <blockquote key={sentence} dir="auto">
          <Marked sentence={sentence} answer={answer.answer} />
        </blockquote>
      ))}
      <figcaption>
        <cite>{origin(answer)}</cite>
        {answer.rune?.contradicted && <span class="tag warn">Contradicted</span>}
        <span class="confidence">
          Confidence <Share name="Confidence" value={answer.confidence} />
        </span>
      </figcaption>
    </figure>
  );
}

interface Layer {
  name: string;
  cells: string[];
}

/** The cells behind a reply, in the order that they fired; null if it names none. */
export function cellsOf({ answer, composed }: ChatReply): Layer[] | null {
  const layers = [
    { name: 'Word cells', cells: answer?.cells.words ?? composed?.words ?? [] },
    { name: 'Engrams', cells: answer?.cells.engrams.map((engram) => `#${engram}`) ?? [] },
  ].filter(({ cells }) => cells.length > 0);
  return layers.length > 0 ? layers : null;
}

export function Cells({ layers }: { layers: Layer[] }) {
  return (
    <dl class="cells">
      {layers.map(({ name, cells }) => (
        <div key={name}>
          <dt>{name}</dt>
          {cells.map((cell, index) => (
            <dd key={index}>{cell}</dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
