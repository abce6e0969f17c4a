import { FileUp } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { LIMITS } from '../../../src/api.ts';
import { count, messageOf, percent } from '../format.ts';
import { call } from '../server/client.ts';
import { narrow } from '../view.ts';
import { amend, begin, type Turn } from './transcript.ts';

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
    const result = label
      ? `It ${sense.verb} like “${label}” (${percent(confidence)}).`
      : `It ${sense.verb} like nothing it knows.`;
    return { result, followUp: sense.verb === 'looks' ? 'Draw it' : undefined };
  }
  const { status, sentences, words } = await call('POST /api/sources', { query: { name: file.name }, body: file });
  return {
    result:
      status === 'unchanged'
        ? 'It had read this already.'
        : `Read ${count(sentences, 'sentence')} and ${count(words, 'word')}.`,
    followUp: `What is in ${file.name}?`,
  };
}

/** One upload at a time, however many files are given. */
let uploading = Promise.resolve();

function give(files: File[]): void {
  if (files.length > 0 && narrow.value) location.hash = 'chat';
  for (const file of files) {
    const id = begin({ said: file.name, isFile: true });
    uploading = uploading.then(async () => amend(id, await take(file).catch((error) => ({ error: messageOf(error) }))));
  }
}

const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
picker.addEventListener('change', () => {
  give([...(picker.files ?? [])]);
  // Otherwise choosing the same file again would be no change.
  picker.value = '';
});

export const chooseFiles = () => picker.click();

function drop({ items }: DataTransfer): void {
  for (const item of items) {
    const file = item.getAsFile();
    if (!file) continue;
    if (!item.webkitGetAsEntry()?.isDirectory) give([file]);
    else
      begin({
        said: file.name,
        isFile: true,
        error: 'This is a folder. Drop the files in it, or give it to “brain read”.',
      });
  }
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
