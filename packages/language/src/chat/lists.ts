import { isStopWord, listOf } from '@brain/text';
import { mentions } from './remarks.ts';

/** "shopping" for "my shopping list", and nothing for "the list". */
function nameIn(text: string): string {
  const name = /(to[ -]?do|\p{L}+) list\b/iu.exec(text)?.[1].toLowerCase().replace(/[ -]/, '') ?? '';
  return isStopWord(name) ? '' : name;
}

/** The lists of one conversation. Each method takes the turn, which may name one; otherwise the latest is meant. */
export class Lists {
  readonly #items = new Map<string, string[]>();

  /** The items of the list that is meant, if there is one. */
  get(turn: string): string[] | undefined {
    return this.#items.get(this.#meant(turn));
  }

  /** Each of these gives a request for the list as it then stands. */
  start(turn: string, items: string): string {
    return this.#set(nameIn(turn), [], items);
  }

  add(turn: string, items = ''): string {
    return this.#set(this.#meant(turn), this.get(turn) ?? [], items);
  }

  strike(turn: string): string {
    return this.#set(this.#meant(turn), this.get(turn)?.filter((item) => !mentions(turn, item)) ?? []);
  }

  clear(): void {
    this.#items.clear();
  }

  #meant(turn: string): string {
    const [name, latest = name] = [nameIn(turn), [...this.#items.keys()].at(-1)];
    return this.#items.has(name) && name ? name : name && latest ? name : latest;
  }

  #set(name: string, kept: string[], added = ''): string {
    const items = [...new Set([...kept, ...added.split(/,? and |, /).filter(Boolean)])];
    this.#items.delete(name);
    this.#items.set(name, items);
    return items.length > 0 ? `list with ${listOf(items)}` : 'list';
  }
}
