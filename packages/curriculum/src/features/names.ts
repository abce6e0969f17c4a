/** Labelled cells, numbered in order of recruitment. A saved list is not unpacked until it is needed. */
export class Names {
  private list: string[] | undefined;
  private index: Map<string, number> | undefined;

  constructor(private readonly saved?: Uint8Array) {}

  get all(): string[] {
    this.list ??= this.saved?.length ? new TextDecoder().decode(this.saved).split('\n').slice(0, -1) : [];
    return this.list;
  }

  /** The cell with this label, or −1. */
  find(name: string): number {
    if (!this.index) {
      this.index = new Map();
      for (const [cell, label] of this.all.entries()) this.index.set(label, cell);
    }
    return this.index.get(name) ?? -1;
  }

  recruit(name: string): number {
    if (this.find(name) < 0) this.index?.set(name, this.all.push(name) - 1);
    return this.find(name);
  }

  toBytes(): Uint8Array {
    if (this.saved && !this.index) return this.saved;
    return new TextEncoder().encode(this.all.map((name) => `${name}\n`).join(''));
  }
}
