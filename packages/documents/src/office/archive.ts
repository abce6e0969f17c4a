import { unzipSync } from 'fflate';
import { decode } from '../decode.ts';
import { DocumentError } from '../errors.ts';
import type { Budget } from '../limits.ts';
import { type Element, parseXml, type Takers } from './xml.ts';

/** Pictures, fonts and the caches of a spreadsheet's sums stay packed. */
const MARKUP = /\.(xml|rels|x?html?|xht|opf)$/;
const CACHE = /pivotcache|calcchain|externallink|customxml/;

/** Another part of an Office file, by the last word of its type. */
export interface Relation {
  type: string;
  path: string;
}
export type Relations = Map<string | undefined, Relation>;

export const pathsOf = (relations: Relations, ...types: string[]) =>
  [...relations.values()].filter(({ type }) => types.includes(type)).map(({ path }) => path);

/** The path that a link leads to from the part at `base`. Writers are careless of case, so it is lowered. */
export function resolve(link: string, base = ''): string {
  const path = URL.parse(link, `zip:///${base}`)?.pathname.slice(1) ?? '';
  try {
    return decodeURIComponent(path).toLowerCase();
  } catch {
    return path.toLowerCase();
  }
}

/** The markup in a zip file, which is what Office, OpenDocument and EPUB files are. */
export class Archive {
  private readonly parts = new Map<string, Uint8Array>();
  private readonly opened = new Set<string>();

  constructor(
    bytes: Uint8Array,
    private readonly budget: Budget,
    /** As in "it is not a DOCX file". */
    private readonly kind: string,
  ) {
    const pathOf = (name: string) => name.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();
    try {
      const parts = unzipSync(bytes, {
        filter({ name, size, originalSize }) {
          if (!MARKUP.test(pathOf(name)) || CACHE.test(pathOf(name))) return false;
          // No more is kept than a part declares, but one that declares too little still takes time to unpack.
          budget.spend(Math.max(size, originalSize));
          return true;
        },
      });
      for (const [name, content] of Object.entries(parts)) this.parts.set(pathOf(name), content);
    } catch (cause) {
      if (cause instanceof DocumentError) throw cause;
      throw new DocumentError(`it is damaged, cut short, or not ${kind}`, { cause });
    }
  }

  has(path: string): boolean {
    return this.parts.has(path);
  }

  /** Throws unless the archive has what a file of its kind must have. */
  expect<Found>(found: Found | undefined): Found {
    if (found === undefined) throw new DocumentError(`it is not ${this.kind}`);
    return found;
  }

  async text(path: string): Promise<string> {
    const content = this.parts.get(path);
    if (!content) throw new DocumentError(`its part ${path} is missing`);
    // A part that is listed many times counts each time.
    if (this.opened.has(path)) this.budget.spend(content.length);
    this.opened.add(path);
    const text = await decode(content, true).catch(() => '');
    if (!/(<\/[\w:.-]+\s*|\/|--)>$/.test(text.trimEnd().slice(-60)))
      throw new DocumentError(`it is damaged in ${path}`);
    return text;
  }

  async xml(path: string, takers?: Takers): Promise<Element> {
    return parseXml(await this.text(path), takers);
  }

  /** A part that a file may well lack. */
  async optional(path: string | undefined, takers?: Takers): Promise<Element | undefined> {
    return path !== undefined && this.has(path) ? this.xml(path, takers) : undefined;
  }

  /** What a part of an Office file refers to, by id. */
  async relations(path: string): Promise<Relations> {
    const list = await this.optional(path.replace(/[^/]*$/, '_rels/$&.rels'));
    return new Map(
      list?.children.map(({ attributes: { Id, Type = '', Target = '' } }) => [
        Id,
        { type: Type.slice(Type.lastIndexOf('/') + 1), path: resolve(Target, path) },
      ]),
    );
  }

  /** The main part of an Office file, which may have any name. */
  async main(): Promise<{ root: Element; relations: Relations }> {
    const path = this.expect(pathsOf(await this.relations(''), 'officeDocument').at(0));
    return { root: await this.xml(path), relations: await this.relations(path) };
  }
}
