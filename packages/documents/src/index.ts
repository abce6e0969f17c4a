export type { Block, Place } from './blocks.ts';
export { DocumentError } from './errors.ts';
export { DOCUMENT_FORMATS, type DocumentFormat, decodeText } from './formats.ts';
export { MAX_DOCUMENT_BYTES } from './limits.ts';
export { type ParseOptions, parseDocument } from './parse.ts';
