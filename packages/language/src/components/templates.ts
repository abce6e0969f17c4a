import { templates } from '../../generated/templates.mjs';
import { LanguageError } from '../errors.ts';

export interface Template {
  name: string;
  /** What it is for, in the words that someone might ask for it with. */
  description: string;
  html: string;
  css: string;
  /** Runs as a module once the HTML is in the page. */
  js: string;
}

const FIELDS = ['name', 'description', 'html', 'css', 'js'] as const;

export const builtInTemplates = (): Template[] => templates.map((template) => ({ ...template }));

export function checkTemplate(template: Template, index: number): Template {
  const missing = FIELDS.find((field) => typeof template?.[field] !== 'string');
  if (missing) throw new LanguageError(`templates[${index}].${missing}: expected a string`);
  if (template.name.trim() === '') throw new LanguageError(`templates[${index}].name: expected a name`);
  return template;
}
