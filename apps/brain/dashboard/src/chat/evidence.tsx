import { placeName } from '@brain/language/places';
import type { BrainAnswer, ChatReply, TitledPassage } from '../../../src/api.ts';
import { label, whole } from '../format.ts';
import { Share } from '../parts.tsx';

const NEAREST = 3;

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

function Rows({ header, rows, total, answer }: NonNullable<BrainAnswer['table']> & Pick<BrainAnswer, 'answer'>) {
  if (rows.length === 0) return null;
  return (
    <div class="answer-rows">
      <table>
        {total > rows.length && <caption>{`${rows.length} of ${whole(total)} rows`}</caption>}
        <thead>
          <tr>
            {header.map((name, i) => (
              <th key={i}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, i) => (
                <td key={i}>{cell === answer ? <mark>{cell}</mark> : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Nearest({ passages }: { passages: TitledPassage[] }) {
  if (passages.length === 0) return null;
  return (
    <>
      <p class="note">The nearest passages:</p>
      {passages.map((passage, i) => (
        <blockquote key={i} dir="auto">
          <Marked sentence={passage.context} answer={passage.answer} />
          <cite class="nearest" title={passage.source}>
            {origin(passage)}
          </cite>
        </blockquote>
      ))}
    </>
  );
}

/** What an answer rests on, where the reply does not give it word for word; or the nearest passages, if there is none. */
export function Quotes({ answer, reply }: { answer: BrainAnswer; reply: string }) {
  if (answer.table) return <Rows {...answer.table} answer={answer.answer} />;
  // A reply in a stored transcript may have no passages.
  if (answer.answer === null)
    return answer.askBack ? null : <Nearest passages={answer.passages?.slice(0, NEAREST) ?? []} />;
  const sentences = new Set([answer.sentence ?? '', ...answer.support.map(({ sentence }) => sentence)]);
  const unsaid = [...sentences].filter((sentence) => !reply.includes(sentence));
  return unsaid.map((sentence) => (
    <blockquote key={sentence} dir="auto">
      {sentence}
    </blockquote>
  ));
}

function origin(passage: Omit<TitledPassage, 'answer' | 'sentence'>): string {
  const { source, title, heading } = passage;
  if (source.startsWith('told:')) return 'You told it';
  const path = source.startsWith('school:')
    ? ['School', title ?? label(source.replace(/.*[:/]/, ''))]
    : [title ?? source];
  return [...new Set([...path, heading, placeName(passage)])].filter(Boolean).join(' › ');
}

/** Where an answer came from, and how sure the brain is of it. */
export function Provenance({ answer }: { answer: BrainAnswer }) {
  if (answer.source === null) return null;
  return (
    <>
      <cite title={answer.source}>{origin({ ...answer.passages?.[0], ...answer, source: answer.source })}</cite>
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
