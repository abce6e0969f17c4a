/** The files of a pool's server: its configuration, and the URLs that go with it. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { type ServerOptions, serverSetup } from '@brain/pool';
import { z } from 'zod';
import { BrainError } from '../errors.ts';
import { causeOf } from '../store/files.ts';

const FORMAT = 1;
const URLS = z.object({
  format: z.literal(FORMAT),
  hostUrl: z.string(),
  donors: z.array(z.object({ url: z.string(), browserUrl: z.string() })).min(1),
});

export interface PoolFiles extends Omit<z.infer<typeof URLS>, 'format'> {
  config: string;
  /** Where the URLs are kept. */
  urls: string;
  created: boolean;
}

function readUrls(path: string) {
  try {
    const { format: _, ...urls } = URLS.parse(JSON.parse(readFileSync(path, 'utf8')));
    return urls;
  } catch {
    throw new BrainError('damaged', `${path} is missing, damaged or from a newer version; --force makes a new pool`);
  }
}

/** A pool that is there already is kept, since its donors have its passwords. */
export function initPool(folder: string, options: ServerOptions, force: boolean): PoolFiles {
  const paths = { config: join(folder, 'nats.conf'), urls: join(folder, 'urls.json') };
  if (!force && Object.values(paths).some((path) => existsSync(path))) {
    if (Object.values(options).some((value) => value !== undefined)) {
      throw new BrainError('invalid', `${folder} already holds a pool; --force replaces it, with new passwords`);
    }
    return { ...paths, ...readUrls(paths.urls), created: false };
  }
  const everywhere = options.listen === '0.0.0.0' || options.listen === '::';
  const { config, ...urls } = serverSetup({
    ...options,
    address: options.address ?? (everywhere ? hostname() : undefined),
  });
  const files = [
    [paths.config, config],
    [paths.urls, `${JSON.stringify({ format: FORMAT, ...urls }, null, 2)}\n`],
  ];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A file that is written over would keep its old permissions.
    for (const [path] of files) rmSync(path, { force: true });
    for (const [path, text] of files) writeFileSync(path, text, { mode: 0o600, flag: 'wx' });
  } catch (cause) {
    throw new BrainError('storage', `cannot write the pool to ${folder}: ${causeOf(cause)}`, { cause });
  }
  return { ...paths, ...urls, created: true };
}
