import type { Block } from '../blocks.ts';
import { DocumentError, unread } from '../errors.ts';
import { withoutColours } from '../lines.ts';
import { readHtml } from './html.ts';
import { readMarkdownBody } from './markdown.ts';

/** The file is not trusted to have this shape, so every value is unknown. */
type Fields = Partial<Record<string, unknown>>;

const fieldsOf = (value: unknown): Fields => Object(value);
const listOf = (value: unknown) => (Array.isArray(value) ? value.map(fieldsOf) : []);
/** A notebook keeps a text whole, or as a list of its lines. */
const textOf = (value: unknown) =>
  [value]
    .flat()
    .filter((line) => typeof line === 'string')
    .join('');

function code(value: unknown): Block[] {
  const text = withoutColours(textOf(value)).trimEnd();
  return text ? [{ type: 'code', text }] : [];
}

function readOutput({ text, ename, evalue, data }: Fields, cell: number): Block[] {
  if (ename) return code([ename, ': ', evalue]);
  const forms = fieldsOf(data);
  if (forms['text/markdown']) return readMarkdownBody(textOf(forms['text/markdown']));
  const shown = readHtml(textOf(forms['text/html']));
  if (shown.length > 0) return shown;
  const isPicture = Object.keys(forms).some((type) => /^image\/|plotly|vega/.test(type));
  return isPicture ? [unread(`An output of cell ${cell}`, 'it is a picture')] : code(text ?? forms['text/plain']);
}

export function readNotebook(json: string): Block[] {
  let notebook: Fields;
  try {
    notebook = fieldsOf(JSON.parse(json));
  } catch (cause) {
    throw new DocumentError('it is damaged, or not a notebook', { cause });
  }
  if (!Array.isArray(notebook.cells)) throw new DocumentError('it is not a notebook of version 4; save it in Jupyter');
  return listOf(notebook.cells).flatMap(({ cell_type, source, outputs }, i) =>
    cell_type === 'markdown'
      ? readMarkdownBody(textOf(source))
      : code(source).concat(listOf(outputs).flatMap((output) => readOutput(output, i + 1))),
  );
}
