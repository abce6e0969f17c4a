export type { Block, Place } from './blocks.ts';
export { DocumentError } from './errors.ts';
export { DOCUMENT_FORMATS, type DocumentFormat, decodeText, MAX_DOCUMENT_BYTES, parseDocument } from './formats.ts';
