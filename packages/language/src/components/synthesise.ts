import { cosine } from '@brain/text/maths';
import { look } from '../../generated/templates.mjs';
import { isContentWord } from '../meaning/content.ts';
import type { Meaning } from '../meaning/meaning.ts';
import { escapeHtml, setUp } from './settings.ts';
import { builtInTemplates, checkTemplate, type Template } from './templates.ts';

export interface ComponentOptions {
  /** Templates beside the built-in ones. One with a built-in's name replaces it. */
  templates?: readonly Template[];
}

export type Component =
  | {
      built: true;
      id: string;
      template: string;
      /** What was built, such as "a timer for 5 minutes". */
      description: string;
      score: number;
      html: string;
      css: string;
      js: string;
      /** All three as a page that needs nothing else, for a file or a sandboxed frame. */
      document: string;
    }
  | { built: false; score: number; reason: string };

interface Senses {
  meaning: Meaning;
  tokenise: (text: string) => string[];
  /** Eight characters that depend on the state of the cortex. */
  fingerprint: () => string;
}

const NAMED_BONUS = 0.35;
const MIN_SCORE = 0.4;
/** Words that ask for a component without saying which. */
const ASKING =
  /^(build|keep|set|start|get|make|create|give|show|want|need|like|new|simple|small|little|widget|component|app|tool|something|thing|let|lets|help|helps)$/;

/** The cosine of two texts' content words, or, where the second uses most of the first's, at least that share. */
function likeness(meaning: Meaning, wanted: readonly string[], offered: readonly string[]): number {
  const shared = wanted.filter((word) => offered.includes(word)).length / wanted.length;
  return Math.max(cosine(meaning.embed(wanted), meaning.embed(offered)), shared > 0.5 ? shared : -1);
}

/** Picks the template whose description means most nearly what the request does. */
export function synthesise(request: string, senses: Senses, options: ComponentOptions = {}): Component {
  const { meaning, tokenise, fingerprint } = senses;
  const templates = [...builtInTemplates(), ...(options.templates ?? []).map(checkTemplate)];
  const byName = new Map(templates.map((template) => [template.name.toLowerCase(), template]));
  const contentOf = (text: string) => tokenise(text.toLowerCase()).filter(isContentWord);
  // The items of a list say nothing of what is to be built.
  const asked = contentOf(request.replace(/(?<=list)(:| with) .*/i, ''));
  const wanted = asked.filter((word) => !ASKING.test(word));
  const [best] = [...byName.values()]
    .map((template) => {
      const name = contentOf(template.name);
      const named = name.length > 0 && name.every((word) => asked.includes(word) || asked.includes(`${word}s`));
      const offered = [...name, ...contentOf(template.description)];
      return { template, score: likeness(meaning, wanted, offered) + (named ? NAMED_BONUS : 0) };
    })
    .sort((a, b) => b.score - a.score);
  const { score, template } = best;
  if (score < MIN_SCORE) {
    return { built: false, score, reason: `I cannot build that. I can build: ${[...byName.keys()].join(', ')}.` };
  }
  const { name, js } = template;
  const { html, detail } = setUp(template.html, request);
  const css = `${look}\n${template.css}`;
  const id = `${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}-${fingerprint()}`;
  const document = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(name)}</title>
<style>
${css.replace(/<\/(?=style)/gi, '<\\/')}
</style>
</head>
<body id="${id}">
${html}
<script type="module">
${js.replace(/<\/(?=script)/gi, '<\\/')}
</script>
</body>
</html>
`;
  return { built: true, id, template: name, description: `a ${name}${detail}`, score, html, css, js, document };
}
