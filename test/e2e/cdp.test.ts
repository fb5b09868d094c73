// The browser environment as a browser-native agent meets it. Who may connect is in access.test.ts.
import { expect, test } from '@jest/globals';
import puppeteer from 'puppeteer-core';
import {
  cdpUrl,
  closeAfterTest,
  pageAt,
  pageOf,
  startBrowser,
  submitWithEvents,
  TOKEN,
  viewerOf,
} from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { site } from '../support/site.ts';
import { holdCli } from '../support/ssh.ts';

const SETTLED = 'body[aria-busy="false"]';
const json = async (url: string, init = {}): Promise<any> => (await fetch(url, init)).json();

test('the first key press counts, even with a submit right behind it', async () => {
  const rollout = await startBrowser('2048-near-win');
  expect(Object.keys(rollout.status.endpoints!)).toEqual(['cdp', 'rfb']);
  await (await pageOf(rollout)).keyboard.press('ArrowLeft');
  expect(await site.submit(rollout)).toMatchObject({ reward: 1, passed: true });
});

test('a title from an argument, with markup in it, stays text', async () => {
  const title = '<img src=x onerror=alert(1)> & "é"';
  const rollout = await startBrowser('todo-create-groceries', { args: { title } });
  expect(rollout.status.prompt).toContain(title);
  const page = await pageOf(rollout);
  await page.keyboard.type(`${title}\n`);
  await page.getByRole('checkbox', { name: title }).waitFor();
  expect(await page.locator('img').count()).toBe(0);
  expect((await site.submit(rollout)).reward).toBe(1);
});

test('a wrong argument is named before any agent starts', async () => {
  expect((await site.run({ task: '2048-reach-256', args: { target: 100 } })).status).toMatchObject({
    reason: 'InvalidArguments',
    message: expect.stringContaining('target'),
  });
});

test('the same seed and keys give the same game, however fast the keys come', async () => {
  async function boardAfterKeys(seed: number, atOnce: boolean) {
    const page = await pageOf(await startBrowser('2048-reach-512', { seed }));
    const session = await page.context().newCDPSession(page);
    const sent: Promise<unknown>[] = [];
    for (let count = 0; count < 80; count++) {
      const key = ['ArrowLeft', 'ArrowDown', 'ArrowRight', 'ArrowDown'][count % 4];
      sent.push(session.send('Input.dispatchKeyEvent', { type: 'keyDown', key }));
      if (!atOnce) await sent.at(-1);
    }
    await Promise.all(sent);
    await page.locator(SETTLED).waitFor();
    return page.getByRole('main').ariaSnapshot();
  }
  const slow = await boardAfterKeys(7, false);
  expect(await boardAfterKeys(7, true)).toBe(slow);
  expect(await boardAfterKeys(8, true)).not.toBe(slow);
});

test('discovery, Puppeteer and reconnecting work through the gateway, with the token and until grading', async () => {
  const rollout = await startBrowser('todo-complete-3');
  const base = cdpUrl(rollout).replace('http', 'ws').split('?')[0]!;
  const { webSocketDebuggerUrl } = await json(cdpUrl(rollout, '/json/version'), {
    headers: { host: 'gateway.svc' },
  });
  expect(webSocketDebuggerUrl).toContain(`${base}/devtools/browser/`);
  expect(await json(cdpUrl(rollout, '/json'))).toContainEqual(
    expect.objectContaining({
      url: 'http://localhost:3000/',
      webSocketDebuggerUrl: expect.stringContaining(`${base}/devtools/page/`),
    }),
  );

  expect(JSON.stringify(await json(cdpUrl(rollout, '/json')))).not.toContain('127.0.0.1:9222');

  for (const address of [
    { browserURL: cdpUrl(rollout) },
    { browserWSEndpoint: cdpUrl(rollout).replace('http', 'ws') },
  ]) {
    const browser = await puppeteer.connect({ ...address, defaultViewport: null });
    const [page] = await browser.pages();
    await page!.click('input[type=checkbox]:not(:checked)');
    await page!.waitForSelector(SETTLED);
    await browser.disconnect();
  }
  const page = await pageAt(cdpUrl(rollout).split('?')[0]!, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  expect(await page.getByRole('checkbox', { checked: true }).count()).toBe(2);

  expect((await fetch(cdpUrl(rollout, '/json', 'wrong'))).status).toBe(401);
  expect(await site.submit(rollout)).toMatchObject({ reward: expect.closeTo(2 / 3), passed: false });
  await eventually(async () => expect((await fetch(cdpUrl(rollout, '/json'))).status).toBe(409));
});

test('rollyard connect serves Playwright and Puppeteer with no credential', async () => {
  const rollout = await startBrowser('2048-near-win');
  const held = await holdCli(site, ['connect', rollout.metadata.name, '-o', 'json']);
  closeAfterTest(held.stop);
  const urls = JSON.parse(held.line);
  expect(urls).toEqual({ cdp: expect.stringMatching(/^http:/), rfb: expect.stringMatching(/^vnc:/) });

  const browser = await puppeteer.connect({ browserURL: urls.cdp, defaultViewport: null });
  expect((await browser.pages()).map((page) => page.url())).toEqual(['http://localhost:3000/']);
  await browser.disconnect();
  await (await pageAt(urls.cdp)).keyboard.press('ArrowRight');
  expect((await site.submit(rollout)).reward).toBe(1);
});

test('with full control of the browser, an agent gains nothing', async () => {
  const rollout = await startBrowser('2048-near-win');
  const page = await pageOf(rollout);
  await page.evaluate(`new Promise((resolve) => {
    document.querySelector('td').textContent = '2048';
    const socket = new WebSocket('/actions');
    socket.onclose = resolve;
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: 'newGame', target: 64, board: [2048], won: true }));
      socket.send(JSON.stringify({ type: 'setBoard', board: [2048] }));
      socket.close();
    };
  })`);
  const statusOf = (path: string, method: string) =>
    page.evaluate(`fetch('${path}', { method: '${method}' }).then((r) => r.status)`);
  for (const path of ['/api/eval/set_board', '/api/game/new', '/docs']) {
    expect([await statusOf(path, 'GET'), await statusOf(path, 'POST')]).toEqual([404, 404]);
  }

  await expect(page.goto(`http://${rollout.status.podIP}:7070/orders`)).rejects.toThrow('net::ERR');
  for (const path of ['/run/rollyard/token/token', '/opt/rollyard/sidecar/main.js']) {
    const tab = await page.context().newPage();
    await expect(tab.goto(`file://${path}`)).rejects.toThrow('ERR_FILE_NOT_FOUND');
  }
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 0 });
});

test('a flood of items and requests meets a limit, and the work is still graded', async () => {
  const rollout = await startBrowser('todo-create-groceries');
  const page = await pageOf(rollout);
  await page.keyboard.type('Buy groceries\n');
  await page.getByRole('checkbox', { name: 'Buy groceries' }).waitFor();
  await page.evaluate(`(async () => {
    const socket = new WebSocket('/actions');
    await new Promise((resolve) => (socket.onopen = resolve));
    for (let count = 0; count < 20000; count++) socket.send(JSON.stringify({ type: 'add', title: 'x'.repeat(200), description: '' }));
    await Promise.allSettled(Array.from({ length: 500 }, () => fetch('/', { method: 'POST', body: 'x'.repeat(100000) })));
  })()`);
  await eventually(async () => expect(await page.getByRole('checkbox').count()).toBe(100));
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 1 });
});

test.each<[string, (page: any) => Promise<unknown>]>([
  ['closes its tab', (page) => page.close()],
  ['crashes its page', (page) => page.goto('chrome://crash').catch(() => {})],
  ['leaves its page spinning', (page) => page.evaluate('setTimeout(() => { for (;;); })')],
])('an agent that %s is graded on what it had done', async (_name, wreck) => {
  const rollout = await startBrowser('todo-rate-80');
  const page = await pageOf(rollout);
  await page.getByRole('checkbox').first().check();
  await page.locator(SETTLED).waitFor();
  await wreck(page);
  const { status, events } = await submitWithEvents(rollout);
  expect(status).toMatchObject({
    phase: 'Graded',
    reward: 0.25,
    artifacts: { screenshot: expect.any(String) },
  });
  expect(events.at(-1)).toMatchObject({ type: 'mark', time: expect.anything() });
});

test('a browser that was closed comes back on the same state', async () => {
  const rollout = await startBrowser('todo-complete-3');
  const page = await pageOf(rollout);
  await page.getByRole('checkbox').first().check();
  await page.locator(SETTLED).waitFor();
  await page.close();
  await eventually(async () =>
    expect(await (await pageOf(rollout)).getByRole('checkbox', { checked: true }).count()).toBe(1),
  );
  const viewer = await viewerOf(rollout);
  await eventually(async () => expect((await viewer.screenshot()).pixelAt(4, 600)).not.toEqual([0, 0, 0]));
});

test('Chromium has one page, has looked up no name, and can take a tall screenshot', async () => {
  const rollout = await startBrowser('todo-complete-3');
  expect((await json(cdpUrl(rollout, '/json'))).map(({ url }) => url)).toEqual(['http://localhost:3000/']);
  const counters = await site.kubectl([
    'exec',
    rollout.status.podName!,
    '-c',
    'env',
    '--',
    'grep',
    '^Udp:',
    '/proc/net/snmp',
  ]);
  expect(counters).toMatch(/^Udp:( 0)+$/m);

  const page = await pageOf(rollout);
  await page.evaluate(
    "document.documentElement.append(Object.assign(document.createElement('div'), { id: 'tall' })); tall.style.height = '15000px'",
  );
  const png = await page.screenshot({ fullPage: true });
  expect(png.readUInt32BE(20)).toBeGreaterThan(15000);
});
