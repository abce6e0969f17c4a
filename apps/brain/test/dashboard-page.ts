import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { BUILT, scratch } from './scratch.ts';

const { serve } = await import(BUILT);
const PATIENCE_MS = 30_000;

export const eventually = (check) => vi.waitFor(check, { timeout: PATIENCE_MS, interval: 100 });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
  args: ['--enable-unsafe-swiftshader', '--use-fake-device-for-media-stream'],
});
afterAll(() => browser.close());

/**
 * A new brain's server, and its dashboard in Chromium. The test fails if the page throws, breaks its content security
 * policy, or asks anything of another origin.
 */
export async function open({ place = '', before = undefined, ...settings } = {}) {
  const options = { home: scratch().home, port: 0, school: false, neurons: 1000, backend: 'wasm', threads: 1, seed: 1 };
  let server = await serve(options);
  const { origin: url, host, port } = new URL(server.url);
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...settings });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);

  const faults = [];
  const requests = [];
  const sockets = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('websocket', (socket) => sockets.push(socket));
  context.on('request', (request) => requests.push(request));
  onTestFinished(async () => {
    await context.close();
    await server.close();
    const hosts = [...requests, ...sockets].map((each) => new URL(each.url()).host).filter(Boolean);
    expect(new Set(hosts)).toEqual(new Set([host]));
    expect(faults).toEqual([]);
  });

  const api = async (path, body?) =>
    (await fetch(`${url}/api/${path}`, body && { method: 'POST', body: JSON.stringify(body) })).json();
  await eventually(async () => expect((await api('state')).life).not.toBeNull());
  await before?.(page);
  await page.goto(`${url}/#${place}`);
  await page.getByRole('status').getByText('Live').waitFor();

  const settled = async (turns) => {
    const exchange = page.locator('.exchange').nth(turns);
    await exchange.locator('.reply, .outcome:not(.waiting)').waitFor();
    return exchange;
  };
  /** Resolves to the exchange that `act` begins, once it has its outcome. */
  const turn = async (act) => {
    const turns = await page.locator('.exchange').count();
    await act();
    return settled(turns);
  };
  return {
    page,
    api,
    requests,
    sockets,
    turn,
    say: (text) =>
      turn(async () => {
        await page.getByLabel('Message').fill(text);
        await page.keyboard.press('Enter');
      }),
    drop: (name, text) =>
      turn(async () => {
        const dataTransfer = await page.evaluateHandle(
          ([name, text]) => {
            const data = new DataTransfer();
            data.items.add(new File([text], name));
            return data;
          },
          [name, text],
        );
        await page.dispatchEvent('main', 'dragenter', { dataTransfer });
        await page.getByText('Drop files to have them read').waitFor();
        await page.dispatchEvent('main', 'drop', { dataTransfer });
      }),
    visit: (name) => page.getByRole('navigation').getByRole('link', { name }).click(),
    stop: () => server.close(),
    async restart() {
      server = await serve({ ...options, port: Number(port) });
    },
  };
}
