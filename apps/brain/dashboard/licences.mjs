import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A bundle carries other people's code and fonts, so it carries their licences. `here` is where esbuild worked. */
export function licencesOf(metafile, here) {
  const folders = new Set(
    Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const licences = [...folders].sort().map((folder) => {
    const file = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled, but has no licence file`);
    return `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(here, folder, file), 'utf8')}`;
  });
  return licences.join('\n\n');
}
