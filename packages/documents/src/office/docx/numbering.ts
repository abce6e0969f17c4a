import { byAttribute, child, type Element, setting, within } from '../xml.ts';

const LEVELS = 9;

/** Counts numbered paragraphs as Word does. The file holds only the rules, and never the numbers. */
export class Numbering {
  private readonly lists: Map<string | undefined, Element>;
  private readonly definitions: Map<string | undefined, Element>;
  /** The count at each level. Lists with one definition count on together. */
  private readonly counts = new Map<Element | undefined, number[]>();
  private readonly begun = new Set<string>();

  constructor(numbering: Element | undefined) {
    this.lists = byAttribute(within(numbering, 'num'), 'numId');
    this.definitions = byAttribute(within(numbering, 'abstractNum'), 'abstractNumId');
  }

  /** The next paragraph's number and its label, as 2 and "3.2". A bullet has neither. */
  next(id: string, written = '0'): { number: number; label: string } | undefined {
    const depth = Math.min(Math.abs(Number.parseInt(written, 10) || 0), LEVELS - 1);
    const list = this.lists.get(id);
    let definition = this.definitions.get(setting(list, 'abstractNumId'));
    const style = setting(definition, 'numStyleLink');
    if (style) definition = [...this.definitions.values()].find((each) => setting(each, 'styleLink') === style);

    const at = (parent: Element | undefined, level: number) =>
      parent?.children.find(({ attributes }) => attributes.ilvl === `${level}`);
    const rule = (level: number) => child(at(list, level), 'lvl') ?? at(definition, level);
    const startOf = (level: number) => Number(setting(rule(level), 'start') ?? 1);
    const counts = this.counts.get(definition) ?? [];
    const restart = this.begun.has(`${id} ${depth}`) ? undefined : setting(at(list, depth), 'startOverride');
    counts[depth] = Number(restart ?? (counts[depth] === undefined ? startOf(depth) : counts[depth] + 1));
    counts.length = depth + 1;
    this.counts.set(definition, counts);
    this.begun.add(`${id} ${depth}`);

    if (!rule(depth) || /^(bullet|none)$/.test(setting(rule(depth), 'numFmt') ?? '')) return undefined;
    const label = (setting(rule(depth), 'lvlText') ?? '')
      .slice(0, 40)
      .replace(/%(\d)/g, (_, level) => `${counts[level - 1] ?? startOf(level - 1)}`);
    return { number: counts[depth], label };
  }
}
