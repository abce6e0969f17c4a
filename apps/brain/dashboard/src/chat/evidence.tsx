import type { BrainAnswer, ChatReply } from '../../../src/api.ts';
import { label } from '../format.ts';
import { Share } from '../parts.tsx';

/** Marks the short answer within its sentence. */
export function Marked({ sentence, answer }: { sentence: string; answer?: string | null }) {
  // An answer that is most of the sentence, or that stands in it twice, is left unmarked.
  const start = answer && answer.length < 0.6 * sentence.length ? sentence.indexOf(answer) : -1;
  if (!answer || start < 0 || start !== sentence.lastIndexOf(answer)) return <>{sentence}</>;
  return (
    <>
      {sentence.slice(0, start)}
      <mark>{answer}</mark>
      {sentence.slice(start + answer.length)}
    </>
  );
}

/** The sentences that an answer rests on, where the reply does not give them word for word. */
export function Quotes({ answer, reply }: { answer: BrainAnswer; reply: string }) {
  const sentences = new Set([answer.sentence ?? '', ...answer.support.map(({ sentence }) => sentence)]);
  const unsaid = [...sentences].filter((sentence) => !reply.includes(sentence));
  return unsaid.map((sentence) => (
    <blockquote key={sentence} dir="auto">
      {sentence}
    </blockquote>
  ));
}

function origin(source: string, { title, heading }: BrainAnswer): string {
  if (source.startsWith('told:')) return 'You told it';
  const path = source.startsWith('school:')
    ? ['School', title ?? label(source.replace(/.*[:/]/, ''))]
    : [title ?? source];
  return [...new Set([...path, heading])].filter(Boolean).join(' › ');
}

/** Where an answer came from, and how sure the brain is of it. */
export function Provenance({ answer }: { answer: BrainAnswer }) {
  if (answer.source === null) return null;
  return (
    <>
      <cite title={answer.source}>{origin(answer.source, answer)}</cite>
      <span class="confidence">
        <Share name="Confidence" value={answer.confidence} /> sure
      </span>
      {answer.rune?.contradicted && <span class="tag warn">Contradicted</span>}
    </>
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
