import { inFigures, listOf } from '@brain/text';

const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };
const DURATION =
  /(\d*\.?\d+|\bhalf(?: an?)?|\ban?(?= ))( and a half)?[ -]?(h(?:ou)?rs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s)\b( and a half)?/gi;
const MAX_MINUTES = 999;

export const escapeHtml = (text: string): string =>
  text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The length that a request names, such as "an hour and a half" or "2 min 30 s", in seconds. */
function secondsIn(request: string): number {
  let total = 0;
  for (const [, amount, half, unit, lateHalf] of inFigures(request).matchAll(DURATION)) {
    const count = /^half/i.test(amount) ? 0.5 : /^a/i.test(amount) ? 1 : Number(amount);
    // The "a" of "a minute timer" is no length if a figure gives one.
    if (/^a/i.test(amount) && total > 0) continue;
    total += (count + (half || lateHalf ? 0.5 : 0)) * SECONDS[unit[0].toLowerCase()];
  }
  return Math.min(Math.round(total), 60 * MAX_MINUTES);
}

const counted = (count: number, unit: string) => (count > 0 ? `${count} ${unit}${count === 1 ? '' : 's'}` : []);

/** Fills a template's `{{minutes|5}}`, `{{seconds|0}}` and `{{items|}}` from a request, and says with what. */
export function setUp(html: string, request: string): { html: string; detail: string } {
  const length = html.includes('{{minutes|') ? secondsIn(request) : 0;
  const listed = html.includes('{{items|')
    ? /(?:\bwith|:) (.+?)(?: on it| in it| please)*\W*$/i.exec(request)?.[1]
    : undefined;
  const items = listed?.split(/,? and |, ?/).filter(Boolean) ?? [];
  const [minutes, seconds] = [Math.floor(length / 60), length % 60];
  const values: Record<string, unknown> = { ...(length > 0 && { minutes, seconds }), items: items.join('\n') };
  const isInHours = minutes >= 60 && !/\d\d ?m/i.test(inFigures(request));
  const hours = isInHours ? Math.floor(minutes / 60) : 0;
  const time = [counted(hours, 'hour'), counted(minutes - 60 * hours, 'minute'), counted(seconds, 'second')].flat();
  const inSeconds = minutes > 0 && !/\d ?(m|h)|minute|hour/i.test(request) ? ` (${length} seconds)` : '';
  return {
    html: html.replace(/\{\{(\w+)\|([^}]*)\}\}/g, (_, name, usual) => escapeHtml(String(values[name] ?? usual))),
    detail: length > 0 ? ` for ${listOf(time)}${inSeconds}` : items.length > 0 ? ` with ${listOf(items)}` : '',
  };
}
