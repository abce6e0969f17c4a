// Writes generated/templates.mjs, which carries the component templates into the published package.
import { readdirSync, readFileSync } from 'node:fs';
import { generator } from '../../../scripts/generator.mjs';

const near = (path) => new URL(path, import.meta.url);
const generate = generator(near('../generated/'));

const folder = near('../../../corpora/components/');
const read = (path) => readFileSync(new URL(path, folder), 'utf8').trim();
const components = {
  look: read('look.css'),
  templates: readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort()
    .map((name) => ({
      name: name.replaceAll('-', ' '),
      description: read(`${name}/description.txt`),
      html: read(`${name}/body.html`),
      css: read(`${name}/style.css`),
      js: read(`${name}/script.js`),
    })),
};
await generate('templates', components, () => components);
