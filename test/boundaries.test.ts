import { builtinModules } from 'node:module';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { filesIn, read, WORKSPACES } from './workspace.ts';

/** The last column of the table of packages. */
const MAY_IMPORT = new Map(
  [...read('docs/architecture.md').matchAll(/^\| `(@brain\/[\w-]+)` .*\|(.*)\|$/gm)].map(([, name, allowed]) => [
    name,
    allowed.match(/[\w-]+/g)?.map((other) => `@brain/${other}`) ?? [],
  ]),
);

/** The build carries a copy of these. */
const BUNDLED = ['wabt'];

const packageOf = (specifier) => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');

describe.each(WORKSPACES)('$folder', ({ folder, manifest }) => {
  const sources = filesIn(`${folder}/src`, '.ts').map((file) => read(file));
  const imported = new Set(
    sources
      .flatMap((source) =>
        ts.preProcessFile(source.replace(/^import type .*$/gm, '')).importedFiles.map(({ fileName }) => fileName),
      )
      .filter((specifier) => !/^(\.|#|node:)/.test(specifier) && !builtinModules.includes(specifier))
      .map(packageOf),
  );
  const needed = Object.keys({ ...manifest.dependencies });
  const declared = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });

  test.runIf(folder.startsWith('packages/'))('depends on the packages that the architecture names', () => {
    expect(declared.filter((name) => name.startsWith('@brain/')).sort()).toEqual(MAY_IMPORT.get(manifest.name)?.sort());
  });

  test('declares what it imports', () => {
    expect([...imported].filter((name) => !declared.includes(name) && !BUNDLED.includes(name))).toEqual([]);
  });

  test('uses what it declares', () => {
    expect(needed.filter((name) => !sources.some((source) => source.includes(`'${name}`)))).toEqual([]);
  });
});
