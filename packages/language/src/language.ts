import { Drive, decodeSafetensors, encodeSafetensors } from '@brain/sparse';
import { LanguageError } from './errors.ts';
import { FIELDS, type HippocampalProjection, Hippocampus, Role } from './hippocampus/hippocampus.ts';
import { Digest, finish, infoOf, Library, type Source } from './hippocampus/library.ts';
import { builtInVectors, type Vectors } from './meaning/index.ts';
import { Senses } from './senses/senses.ts';
import { TOKENISER_VERSION } from './senses/tokens.ts';
import type { Answer, Document, Progress, ReadResult, Reply, SourceInfo, Told } from './types.ts';

const FORMAT = { format: 'brain-language', version: 1 };

export interface LanguageOptions {
  seed?: number;
  vectors?: Vectors;
}

export class Language {
  private memory = new Hippocampus();
  private library = new Library(this.memory, [], () => {});
  private readonly senses: Senses;
  private told = 0;

  constructor({ vectors = builtInVectors() }: LanguageOptions = {}) {
    this.senses = new Senses(vectors);
  }

  static load(bytes: Uint8Array, options: LanguageOptions = {}): Language {
    const { arrays, meta } = decodeSafetensors<{ sources: Source[]; told: number }>(bytes, FORMAT);
    const language = new Language(options);
    language.memory = Hippocampus.fromArrays(arrays);
    language.library = new Library(language.memory, meta.sources, () => {});
    language.told = meta.told;
    return language;
  }

  get versions() {
    return { format: FORMAT.version, tokeniser: TOKENISER_VERSION, vectors: this.senses.vectors.id };
  }

  get revision(): number {
    return this.memory.revision;
  }

  save(): Uint8Array {
    return encodeSafetensors({
      ...FORMAT,
      arrays: this.memory.toArrays(),
      meta: { sources: this.library.all(), told: this.told },
    });
  }

  read(document: Document | string): ReadResult {
    if (typeof document !== 'string') return finish(this.reading(document));
    return this.read({ source: `text:${new Digest().add(document)}`, blocks: [{ type: 'paragraph', text: document }] });
  }

  reading(document: Document): Generator<Progress, ReadResult> {
    return this.library.read(document);
  }

  ask(question: string, { choices }: { choices?: string[] } = {}): Answer {
    this.memory.settle();
    const recall = (text: string) => {
      const drive = new Drive();
      for (const { stem } of this.senses.parse(text)) {
        const cell = this.memory.lexicon.stems.find(stem);
        for (const field of FIELDS) {
          const cue = this.memory.projections[field];
          if (cue.fanOut(cell)) cue.propagate(cell, drive, Math.log(1 + this.memory.next / cue.fanOut(cell)));
        }
      }
      const engram = drive.argmax();
      return { engram, drive: engram < 0 ? 0 : drive.get(engram) };
    };
    const { engram } = recall(question);
    const scores = choices?.map((choice) => recall(`${question} ${choice}`).drive);
    const sentence = engram < 0 ? null : this.memory.text(engram);
    const source = engram < 0 ? null : this.library.sourceOf(engram).source;
    return {
      answer: sentence,
      sentence,
      source,
      heading: null,
      confidence: engram < 0 ? 0 : 0.5,
      support: [],
      lacked: [],
      didYouMean: null,
      cells: { words: [], engrams: [] },
      ...(scores && { choice: scores.indexOf(Math.max(...scores)) }),
    };
  }

  tell(sentence: string): Told {
    if (sentence.trim().endsWith('?')) throw new LanguageError('that is a question, not a fact');
    const { source } = this.read({
      source: `told:${++this.told}`,
      kind: 'told',
      blocks: [{ type: 'paragraph', text: sentence }],
    });
    return { source, sentence, status: 'learned', corrected: [] };
  }

  undo(): string | null {
    const last = this.library.all().findLast(({ kind }) => kind === 'told');
    if (!last) return null;
    const sentence = [...this.replay(last.source)].join(' ');
    this.forget(last.source);
    return sentence;
  }

  chat(text: string): Reply {
    if (text.trim().endsWith('.')) return { kind: 'learned', text: `Learned: ${text}`, told: [this.tell(text)] };
    const answer = this.ask(text);
    return { kind: answer.sentence ? 'recalled' : 'unknown', text: answer.sentence ?? "I don't know.", answer };
  }

  conversation(): { chat(text: string): Reply } {
    return { chat: (text) => this.chat(text) };
  }

  sources(): SourceInfo[] {
    return this.library.all().map(infoOf);
  }

  forget(source: string): SourceInfo {
    return infoOf(this.library.forget(source));
  }

  *replay(source: string): Generator<string> {
    for (const engram of this.library.engramsOf(this.library.get(source))) {
      if (this.memory.tags.role[engram] !== Role.heading) yield this.memory.text(engram);
    }
  }

  stats() {
    const { memory } = this;
    return {
      words: memory.lexicon.stems.names.length - 1,
      engrams: memory.next - 1,
      synapses: memory.synapses,
      sources: this.library.size,
      unconsolidated: 0,
    };
  }

  lesion(projection: HippocampalProjection): () => void {
    return this.memory.lesion(projection);
  }
}
