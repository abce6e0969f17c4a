/** Bundles `page.ts` and serves it to headless Chromium. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, delimiter, join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { wabtWithoutNode } from '../../wabt-without-node.ts';

const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const FLAGS = ['--enable-unsafe-webgpu', '--enable-unsafe-swiftshader'];

const findChromium = () =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

export async function startBrowser() {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'page.ts')],
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'browser',
    outdir: 'unwritten',
    write: false,
    plugins: [wabtWithoutNode],
  });
  const scripts = new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
  const server = createServer(({ url }, response) => {
    const script = scripts.get(url);
    response.writeHead(200, {
      'content-type': script ? 'text/javascript' : 'text/html',
      ...(url === '/plain' ? {} : ISOLATION),
    });
    response.end(script ?? '<!doctype html><script type="module" src="/page.js"></script>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  return {
    /** Gives a function that calls the page's harness. */
    async visit(isolated) {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/${isolated ? 'isolated' : 'plain'}`);
      const call = (method, ...args) =>
        page.evaluate(([name, rest]) => globalThis.harness[name](...rest), [method, args]);
      return Object.assign(call, { close: () => page.close(), addScript: (path) => page.addScriptTag({ path }) });
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
