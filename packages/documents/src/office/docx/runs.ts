import { inFont } from '../../symbols.ts';
import { child, type Element, isOn, setting, within } from '../xml.ts';

/** Tracked removals, field codes, phonetic guides and settings. Of two alternatives, the newer is read. */
const UNSEEN = /^(del|moveFrom|instrText|rt|Fallback|\w+Pr)$/;

export const isUnseen = (element: Element) =>
  UNSEEN.test(element.name) || (element.name === 'sdt' && isOn(child(element, 'sdtPr', 'showingPlcHdr')));

/** What Word shows for an element that stands for text without holding it. */
export function characterOf(element: Element): string | undefined {
  switch (element.name) {
    case 'tab':
    case 'ptab':
      return ' ';
    case 'br':
    case 'cr':
      return '\n';
    case 'noBreakHyphen':
      return '-';
    case 'sym':
      return inFont(
        String.fromCharCode(Number.parseInt(element.attributes.char ?? '', 16) || 0xfffd),
        element.attributes.font,
      );
    case 'ddList':
      return (
        setting(within(element, 'listEntry')[Number(setting(element, 'result') ?? setting(element, 'default') ?? 0)]) ??
        ''
      );
    case 'checkBox':
      return isOn(child(element, 'checked') ?? child(element, 'default')) ? '☒' : '☐';
    default:
      return undefined;
  }
}
