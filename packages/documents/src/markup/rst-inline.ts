import { raised } from '../lines.ts';

const NAME = String.raw`[\w.+-]{1,40}`;
const ROLE = `:(?:${NAME}:){1,2}`;
/** Bounded, so that a mark that is never closed costs little. */
const INSIDE = String.raw`\S(?:.{0,500}?\S)??`;

const MARKUP = new RegExp(
  String.raw`\\(?<escaped>.)| ?\[(?:\d+|[#*][\w-]{0,40})\]_|(?<![\p{L}\p{N}])(?:` +
    [
      `\`\`(?<literal>${INSIDE})\`\``,
      String.raw`(?<stars>\*\*?)(?![*,)])(?<stressed>${INSIDE})\k<stars>`,
      `(?<role>${ROLE})?_?\`(?<interpreted>${INSIDE})\`(?:__?|${ROLE})?`,
      String.raw`\|(?<substituted>[^\s|][^|]{0,60})\|_{0,2}`,
      String.raw`(?<![\w.-])(?<reference>\[${NAME}\]|[\p{L}\p{N}][\p{L}\p{N}.-]{0,60})__?(?![\w*(])`,
    ].join('|') +
    String.raw`)(?![\p{L}\p{N}])`,
  'gsu',
);

/** A paragraph of reStructuredText without its inline marks. A link gives its label, and a footnote's mark nothing. */
export function withoutMarks(text: string, substitutions: Map<string, string>): string {
  return text.replace(MARKUP, (whole, ...rest) => {
    const found: Partial<Record<string, string>> = rest.at(-1);
    const { escaped, interpreted, substituted, role = '' } = found;
    if (escaped) return escaped.trim();
    if (substituted) return substitutions.get(substituted) ?? whole;
    if (!interpreted) return found.literal ?? found.stressed ?? found.reference ?? '';
    const label = interpreted.replace(/(?<=\S)\s+<[^<>]+>$|^[~!]/, '');
    if (/^:(pep|rfc)/i.test(role)) return `${role.slice(1, 4).toUpperCase()} ${label}`;
    return role.startsWith(':sup') ? raised(label) : label;
  });
}
