import { inFont } from '../symbols.ts';
import type { Engine } from './engine.ts';
import { mainAngleOf, RIGHT_TO_LEFT, type Run, SPAN_GAP, turned } from './lines.ts';

/** PDFium's code for a hyphen that ends a line. */
const BROKEN_WORD = 2;

/** TeX's bitmap fonts name no characters, so these come as their places in its T1 and TS1 encodings. */
const TEX_CODES: Record<number, string | undefined> = {
  16: '“',
  17: '”',
  21: '–',
  22: '—',
  27: 'ff',
  28: 'fi',
  29: 'fl',
  30: 'ffi',
  31: 'ffl',
  136: '•',
};

interface Type extends Pick<Run, 'size' | 'font' | 'degrees'> {
  /** The font has only numbers for its glyphs, which say nothing of the letters. */
  isNumbered: boolean;
  /** A font such as Symbol, whose letters Word gives by their places in it. */
  dingbats?: string;
}

function typeAt(engine: Engine, text: number, i: number, object: number, fonts: Map<number, string>): Type {
  const { c, out } = engine;
  const handle = c.FPDFTextObj_GetFont(object);
  const font = fonts.get(handle) ?? engine.text((...buffer) => c.FPDFFont_GetBaseFontName(handle, ...buffer), 'utf-8');
  fonts.set(handle, font);
  c.FPDFText_GetMatrix(text, i, out);
  const scale = c.FPDFText_GetFontSize(text, i);
  const [a, b, skew, d] = engine.floats(4).map((value) => value * scale);
  const degrees = Math.round((Math.atan2(b, a) * 180) / Math.PI + 360) % 360;
  let size = Math.abs(turned(skew, d, degrees)[1]);
  // A font of drawn shapes has no name and a scale of its own, so the height of its glyphs stands for its size.
  if (font === '' && size < 3 && c.FPDFText_GetLooseCharBox(text, i, out)) {
    const [left, top, right, bottom] = engine.floats(4);
    size = Math.abs(turned(right - left, top - bottom, degrees)[1]);
  }
  return {
    size,
    font: font || `#${handle}`,
    degrees,
    isNumbered: font !== '',
    dingbats: /(?<=^|\+)(Symbol|Wingdings)(?=MT|-Reg|$)/.exec(font)?.[0],
  };
}

/** A page's words in the order in which it draws them. A glyph whose letter is unknown becomes U+FFFD. */
function runsAsShown(engine: Engine, page: number): Run[] {
  const { c, out, float, double } = engine;
  const text = c.FPDFText_LoadPage(page);
  const [runs, fonts]: [Run[], Map<number, string>] = [[], new Map()];
  let [object, spaced, hasSpace] = [0, false, false];
  let type: Type | undefined;
  let run: Run | undefined;
  for (let i = 0, count = c.FPDFText_CountChars(text); i < count; i++) {
    const code = c.FPDFText_GetUnicode(text, i);
    const owner = c.FPDFText_GetTextObject(text, i);
    // PDFium adds spaces and line ends between objects, which have no owner.
    spaced ||= !owner && code === 32;
    if (!owner) continue;
    // An accent may be drawn far from its letter, and would break the line there.
    if (runs.length > 0 && code >= 0x300 && code < 0x370) {
      runs[runs.length - 1].text += String.fromCharCode(code);
      continue;
    }
    const opens = owner !== object && !hasSpace;
    if (!type || owner !== object) [type, object, run] = [typeAt(engine, text, i, owner, fonts), owner, undefined];
    const isUnnamed = c.FPDFText_HasUnicodeMapError(text, i) === 1;
    if (code === 32 || (!isUnnamed && (code === 9 || code === 10 || code === 13))) {
      [spaced, hasSpace, run] = [true, true, undefined];
      continue;
    }
    const isControl = code < 32 || (code > 126 && code < 160) || code > 0x10ffff;
    let letter = isControl ? (TEX_CODES[code] ?? '\ufffd') : String.fromCodePoint(code);
    if (isUnnamed && type.isNumbered) letter = '\ufffd';
    if (type.dingbats && /[a-z\uf020-\uf0ff]/i.test(letter)) letter = inFont(letter, type.dingbats);
    if (code === BROKEN_WORD && c.FPDFText_IsHyphen(text, i) === 1) letter = '-';

    c.FPDFText_GetLooseCharBox(text, i, out);
    const { size, font, degrees } = type;
    const [from, to] =
      degrees === 0
        ? [float(0), float(2)]
        : [turned(float(0), float(3), degrees)[0], turned(float(2), float(1), degrees)[0]];
    const [left, right] = [Math.min(from, to), Math.max(from, to)];
    if (run && left - run.right < SPAN_GAP * size && (left > run.left - 0.1 * size || RIGHT_TO_LEFT.test(letter))) {
      run.text += letter;
      [run.left, run.right] = [Math.min(left, run.left), Math.max(right, run.right)];
    } else {
      c.FPDFText_GetCharOrigin(text, i, out, out + 8);
      run = {
        text: letter,
        left,
        right,
        y: turned(double(0), double(1), degrees)[1],
        size,
        font,
        degrees,
        spaced,
        opens,
      };
      runs.push(run);
      spaced = hasSpace = false;
    }
  }
  c.FPDFText_ClosePage(text);
  return runs;
}

/** PDFium sorts the pieces of what looks like a line on the page as it is shown, so the page is first turned upright. */
export function runsOf(engine: Engine, page: number): Run[] {
  const runs = runsAsShown(engine, page);
  const quarters = Math.round(mainAngleOf(runs) / 90) % 4;
  if (quarters === engine.c.FPDFPage_GetRotation(page)) return runs;
  engine.c.FPDFPage_SetRotation(page, quarters);
  return runsAsShown(engine, page);
}
