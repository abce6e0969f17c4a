import { FileUp } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../src/api.ts';
import { count, messageOf, percent, whole } from '../format.ts';
import { call } from '../server/client.ts';
import { narrow } from '../view.ts';
import { amend, begin, inOrder, type Turn } from './transcript.ts';

/** More files than this share one turn, so that they do not push the conversation out of the transcript. */
const MAX_FILE_TURNS = 5;
const MAX_FAILURES_NAMED = 10;

const SENSES = [
  { type: /^image\/(png|jpeg)$/, route: 'POST /api/see', verb: 'looks' },
  { type: /^audio\/(x-|vnd\.)?wave?$/, route: 'POST /api/hear', verb: 'sounds' },
] as const;

async function take(file: File): Promise<Partial<Turn>> {
  const sense = SENSES.find(({ type }) => type.test(file.type));
  const limit = sense ? LIMITS.senseBytes : LIMITS.documentBytes;
  if (file.size > limit) throw new Error(`This file is larger than the limit of ${limit / 2 ** 20} MB.`);
  if (sense) {
    const { label, confidence } = await call(sense.route, { query: {}, body: file });
    // A picture that it does not know may be a photograph of a page.
    const asText = !label && sense.verb === 'looks' && (await read(file).catch(() => undefined));
    if (asText) return asText;
    const result = label
      ? `It ${sense.verb} like “${label}” (${percent(confidence)}).`
      : `It ${sense.verb} like nothing it knows.`;
    return { result, followUp: sense.verb === 'looks' ? 'Draw it' : undefined };
  }
  return read(file);
}

async function read(file: File): Promise<Partial<Turn>> {
  const {
    status,
    sentences,
    words,
    unread = [],
  } = await call('POST /api/sources', { query: { name: file.name }, body: file });
  const size = `Read ${count(sentences, 'sentence')} and ${count(words, 'word')}`;
  const outcome = {
    unchanged: 'It had read this already.',
    learned: `${size}.`,
    replaced: `${size}, in place of the earlier ${file.name}.`,
  }[status];
  const parts = [...new Set(unread)];
  const others = parts.splice(MAX_FAILURES_NAMED).length;
  return {
    result: [outcome, ...parts, ...(others > 0 ? [`${count(others, 'more part')} could not be read.`] : [])].join('\n'),
    followUp: `What is in ${file.name}?`,
  };
}

async function takeAll(id: string, files: File[]): Promise<Partial<Turn>> {
  const failed: { name: string; cause: string }[] = [];
  for (const [i, file] of files.entries()) {
    amend(id, { progress: `Reading ${whole(i + 1)} of ${whole(files.length)}…` });
    await take(file).catch((error) => failed.push({ name: file.name, cause: messageOf(error) }));
  }
  const taken = `Took in ${count(files.length - failed.length, 'file')}.`;
  if (failed.length === 0) return { result: taken };
  const causes = failed.map(({ name, cause }) => (cause.includes(name) ? cause : `${name}: ${cause}`));
  const others = causes.splice(MAX_FAILURES_NAMED).length;
  return { error: [taken, ...causes, ...(others > 0 ? [`${whole(others)} more failed.`] : [])].join('\n') };
}

function give(files: File[]): void {
  if (files.length > 0 && narrow.value) location.hash = 'chat';
  const turn = (said: string, work: (id: string) => Promise<Partial<Turn>>) => {
    const id = begin({ said, isFile: true });
    inOrder(async () => amend(id, await work(id).catch((error) => ({ error: messageOf(error) }))));
  };
  if (files.length > MAX_FILE_TURNS) turn(count(files.length, 'file'), (id) => takeAll(id, files));
  else for (const file of files) turn(file.name, () => take(file));
}

const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
picker.addEventListener('change', () => {
  give([...(picker.files ?? [])]);
  // Otherwise choosing the same file again would be no change.
  picker.value = '';
});

export const chooseFiles = () => picker.click();

function drop({ items }: DataTransfer): void {
  const files: File[] = [];
  for (const item of items) {
    const file = item.getAsFile();
    if (!file) continue;
    const error = 'This is a folder. Drop the files in it, or give it to “brain read”.';
    if (item.webkitGetAsEntry()?.isDirectory) begin({ said: file.name, isFile: true, error });
    else files.push(file);
  }
  give(files);
}

/** The whole window takes files. */
export function DropZone() {
  // Each element that the pointer crosses sends its own enter and leave.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragenter' | 'dragleave' | 'dragover' | 'drop', act?: (data: DataTransfer) => void) =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          act?.(event.dataTransfer);
        },
        { signal: listening.signal },
      );
    on('dragenter', () => setDepth((depth) => depth + 1));
    on('dragleave', () => setDepth((depth) => Math.max(0, depth - 1)));
    on('dragover');
    on('drop', (data) => {
      setDepth(0);
      drop(data);
    });
    return () => listening.abort();
  }, []);
  if (depth === 0) return null;
  return (
    <div class="drop">
      <FileUp />
      Drop files to have them read
    </div>
  );
}
