import { escaped } from '../markup/tags.ts';
import { type Element, setting } from './xml.ts';

const grouped = (part: string) => (/^[\p{L}\p{N}.]+$/u.test(part) ? part : `(${part})`);

/** A part of an Office equation on one line, from the HTML of its children. Any other element just joins them. */
export function joinParts(element: Element, children: string[]): string {
  const parts = children.filter(Boolean);
  const sign = (name: string, usual: string) => escaped(setting(element, `${element.name}Pr`, name) ?? usual);
  const text = parts.join('');
  switch (element.name) {
    case 'f':
      return parts.map(grouped).join('/');
    case 'sup':
      return text && (/^[-−]?\d+$/.test(text) ? `<sup>${text}</sup>` : `^${grouped(text)}`);
    case 'rad':
      return `${parts.length > 1 ? `<sup>${parts[0]}</sup>` : ''}√${grouped(parts.at(-1) ?? '')}`;
    case 'd':
      return sign('begChr', '(') + parts.join(sign('sepChr', '|')) + sign('endChr', ')');
    case 'nary':
      return sign('chr', '∫') + parts.join(' ');
    default:
      return text;
  }
}
