/** The built package, where the test's own process cannot stand in for the user's. */
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from './server.ts';

const PAGE = fileURLToPath(new URL('page', import.meta.url));

function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pool-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function serve(options = {}) {
  const server = await startServer(options);
  onTestFinished(() => server.close());
  return server;
}

test('a Vite page is both host and donor, and gets the spikes of one machine', async () => {
  const { hostUrl, donors } = await serve();
  const [{ browserUrl }] = donors;
  const config = { root: PAGE, configFile: false, logLevel: 'error', build: { outDir: tempFolder() } };
  await build(config);
  const site = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  onTestFinished(() => site.close());
  const browser = await chromium.launch({
    executablePath: ['/usr/bin/chromium', '/usr/bin/chromium-browser'].find(existsSync),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.resolvedUrls.local[0]);
  await page.waitForFunction('window.compare');
  const urls = [hostUrl.replace('nats:', 'ws:').replace(/\d+$/, new URL(browserUrl).port), browserUrl];
  const [pooled, alone] = await page.evaluate((both) => window.compare(...both), urls);
  expect(alone.count).toBeGreaterThan(1000);
  expect(pooled).toEqual({ ...alone, device: '1 donor on wasm' });
});

test.each([
  ['IP:127.0.0.1', /^connected/],
  ['DNS:localhost', /does not match certificate/],
])('a server at an IP address with a certificate for %s gives %s', async (name, outcome) => {
  const folder = tempFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pool -addext subjectAltName=${name}`;
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  const { hostUrl } = await serve({ tls: { cert, key } });
  const script = `require('@brain/pool/node').openPool(process.argv[1])
    .then((pool) => pool.close().then(() => 'connected'), String).then(console.log)`;
  const options = { cwd: PAGE, env: { NODE_EXTRA_CA_CERTS: cert } };
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', script, hostUrl], options);
  expect(stdout).toMatch(outcome);
});
