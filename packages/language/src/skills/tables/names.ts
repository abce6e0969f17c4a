/** So many look-ups scan the list in less time than an index takes to build, which one question should not pay. */
const SCANS = 24;

/** Labelled cells, numbered in order of recruitment. A saved list is not unpacked until it is needed. */
export class Names {
  private list: string[] | undefined;
  private index: Map<string, number> | undefined;
  private scans = 0;

  constructor(private readonly saved?: Uint8Array) {}

  get all(): string[] {
    this.list ??= this.saved?.length ? new TextDecoder().decode(this.saved).split('\n').slice(0, -1) : [];
    return this.list;
  }

  /** The cell with this label, or −1. */
  find(name: string): number {
    if (!this.index && this.scans++ < SCANS) return this.all.indexOf(name);
    return this.indexed().get(name) ?? -1;
  }

  recruit(name: string): number {
    const index = this.indexed();
    const cell = index.get(name) ?? this.all.push(name) - 1;
    index.set(name, cell);
    return cell;
  }

  private indexed(): Map<string, number> {
    if (!this.index) {
      this.index = new Map();
      for (const [cell, label] of this.all.entries()) this.index.set(label, cell);
    }
    return this.index;
  }

  toBytes(): Uint8Array {
    if (this.saved && !this.index) return this.saved;
    return new TextEncoder().encode(this.all.map((name) => `${name}\n`).join(''));
  }
}
