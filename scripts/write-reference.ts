/** Writes docs/reference.md from the source. With --check it changes nothing, and fails if the page is stale. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { Application, Comment, type DeclarationReflection, ReflectionKind, type SignatureReflection } from 'typedoc';
import { workspaces } from './workspaces.ts';

const PAGE = 'docs/reference.md';
/** A longer type is left to the source. */
const MAX_TYPE_LENGTH = 60;

const entries = workspaces('.')
  .sort((a, b) => a.path.localeCompare(b.path))
  .flatMap(({ name, path, exports }) =>
    Object.entries(exports).flatMap(([subpath, target]) => {
      const source = target['@brain/source'];
      return source ? [{ name: name + subpath.slice(1), file: relative('.', `${path}/${source}`) }] : [];
    }),
  );

function typeText(type?: object): string {
  const text = type?.toString() ?? '';
  // typedoc prints a method within a type as `any`.
  return text && text.length <= MAX_TYPE_LENGTH && !/\bany\b/.test(text) ? `: ${text}` : '';
}

function call(name: string, { parameters = [], type }: SignatureReflection): string {
  const list = parameters.map((parameter) => {
    const own = parameter.name === '__namedParameters' ? 'options' : parameter.name;
    return `${own}${parameter.flags.isOptional || parameter.defaultValue ? '?' : ''}${typeText(parameter.type)}`;
  });
  return name === 'constructor'
    ? `new ${type?.toString().replace(/<.*/, '')}(${list.join(', ')})`
    : `${name}(${list.join(', ')})${typeText(type)}`;
}

function summary(comment?: Comment): string {
  const text = Comment.combineDisplayParts(comment?.summary).replace(/\s+/g, ' ').trim();
  return text && ` ${text}`;
}

/** Whether its members get a line each. The fields of plain data are only named. */
const isListed = (item: DeclarationReflection) =>
  item.kindOf([ReflectionKind.Class, ReflectionKind.Namespace]) ||
  item.getChildrenByKind(ReflectionKind.Method).length > 0;

/** A line for each signature, or else one for the declaration. */
function lines(item: DeclarationReflection, show: (code: string) => string): string[] {
  const name = item.flags.isStatic ? `${item.parent?.name}.${item.name}` : item.name;
  if (item.signatures)
    return item.signatures.map((own) => show(call(name, own)) + summary(own.comment ?? item.comment));
  const { comment, type } = item.getSignature ?? item;
  if (item.kindOf(ReflectionKind.Class)) return [show(`class ${name}`) + summary(comment)];
  if (!item.kindOf([ReflectionKind.Interface, ReflectionKind.TypeAlias]))
    return [show(name + typeText(type)) + summary(comment)];
  const fields = isListed(item)
    ? undefined
    : item.children?.map((field) => field.name + (field.flags.isOptional ? '?' : ''));
  return [
    show(`type ${name}${fields ? ` { ${fields.join(', ')} }` : typeText(type).replace(':', ' =')}`) + summary(comment),
  ];
}

function describe(item: DeclarationReflection): string[] {
  const source = relative('docs', item.sources?.[0].fullFileName ?? '');
  const members = isListed(item)
    ? (item.children ?? []).filter(({ name, overwrites }) => !(overwrites && name === 'name'))
    : [];
  return [
    ...lines(item, (code) => `- [\`${code}\`](${source})`),
    ...members.flatMap((member) => lines(member, (code) => `  - \`${code}\``)),
  ];
}

const app = await Application.bootstrap({
  entryPoints: entries.map(({ file }) => file),
  excludeInternal: true,
  excludeExternals: true,
  skipErrorChecking: true,
  disableGit: true,
  sourceLinkTemplate: '{path}',
  sort: ['kind', 'source-order'],
  kindSortOrder: ['Class', 'Function', 'Variable', 'Namespace', 'Constructor', 'Method'],
  logLevel: 'Error',
});
const modules = (await app.convert())?.children ?? [];
const sections = entries.map(({ name, file }) => {
  const module = modules.find(({ sources }) => relative('.', sources?.[0].fullFileName ?? '') === file);
  assert(module?.children, `${file} exports nothing`);
  const items = module.children.map((item) => (item.isReference() ? item.getTargetReflectionDeep() : item));
  return `## ${name}\n\n${(items as DeclarationReflection[]).flatMap(describe).join('\n')}\n`;
});
const page = `# API reference

Every export, with a link to its source, which has the types in full. \`npm run reference\` writes this page.

${sections.join('\n')}`;

if (process.argv.includes('--check'))
  assert(readFileSync(PAGE, 'utf8') === page, `${PAGE} is stale: npm run reference`);
else writeFileSync(PAGE, page);
