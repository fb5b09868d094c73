// The dashboard in a real Chromium, against real pods. The model is a mock.
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { GATEWAY_AUDIENCE } from '../../operator/api/gateway.ts';
import { openDashboard } from '../support/dashboard.ts';
import { eventually, PATIENCE_MS } from '../support/eventually.ts';
import { startProvider, stopProvider } from '../support/provider-pod.ts';
import { API_KEY } from '../support/provider.ts';
import { RIGHT_DFF, write } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { forwardToGateway } from '../support/ssh.ts';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';
const SECRET = 'agent-dashboard';

let dashboard: Awaited<ReturnType<typeof openDashboard>>;
let provider: ReturnType<typeof startProvider>;
/** What no page may ever do. */
const offences: string[] = [];

beforeAll(async () => {
  provider = startProvider(site);
  dashboard = await openDashboard();
});
afterEach(async () => {
  await Promise.all(dashboard.browser.contexts().map((context) => context.close()));
  expect(offences.splice(0)).toEqual([]);
});
afterAll(async () => {
  await Promise.all([dashboard.close(), provider, site.tidy()]);
  await Promise.all([stopProvider(site), site.kubectl(['delete', 'secret', SECRET, '--ignore-not-found'])]);
});

async function visit(url: string) {
  const page = await dashboard.browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page
    .on('pageerror', (error) => offences.push(error.message))
    .on('dialog', (dialog) => offences.push(`A script ran: ${dialog.message()}`))
    .on('console', (line) => /Security Policy|Trusted/.test(line.text()) && offences.push(line.text()))
    .on(
      'request',
      (request) => request.url().startsWith(new URL(url).origin) || offences.push(request.url()),
    );
  await page.goto(url);
  return page;
}

async function open(path: string) {
  const page = await visit(dashboard.url);
  await page.goto(dashboard.addressOf(path));
  return page;
}

const click = (page: Page, role: 'button' | 'link', name: string) =>
  page.getByRole(role, { name, exact: true }).click();
const see = (page: Page, words: string | RegExp) => page.getByText(words).first().waitFor();
const seeStat = (page: Page, name: string, value: string) =>
  page.getByRole('group', { name, exact: true }).getByText(value, { exact: true }).waitFor();
const seeScreen = (page: Page) =>
  eventually(async () => {
    const red = `document.querySelector('canvas')?.getContext('2d').getImageData(4, 600, 1, 1).data[0]`;
    expect(await page.evaluate(red)).toBeGreaterThan(0);
  });

async function submit(page: Page) {
  await click(page, 'button', 'Submit');
  await click(page, 'button', 'Grade it');
}

test('a person tries a Task in the terminal, submits it, and downloads the work', async () => {
  const page = await open('tasks?q=simple-dff');
  await page.getByRole('row', { name: 'simple-dff verilog' }).getByRole('button').click();
  await click(page, 'button', 'Start');
  await page.locator('.xterm-rows').getByText('$').waitFor();
  const run = (command: string) => page.keyboard.insertText(command).then(() => page.keyboard.press('Enter'));

  await page.setViewportSize({ width: 1280, height: 1000 });
  await eventually(async () => expect(await page.locator('.xterm-rows > div').count()).toBeGreaterThan(30));
  await run('echo "rows: $(stty size)"');
  await see(page, `rows: ${await page.locator('.xterm-rows > div').count()} `);

  // Far more than may be undrawn at once, and then a colour that xterm sets with a style attribute.
  await run(String.raw`seq 100000; printf '\e[38;2;1;2;3m%s\e[m\n' "drawn $((6 * 7))"`);
  const colour = await page.getByText('drawn 42').evaluate((span) => getComputedStyle(span).color);
  expect(colour).toBe('rgb(1, 2, 3)');

  await run(`echo '${RIGHT_DFF.trim()}' > sources/dff.sv; exit`);
  await see(page, 'The shell has ended.');
  await submit(page);
  await seeStat(page, 'Reward', '1.00');

  await click(page, 'link', 'Files');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    click(page, 'button', 'Download sources/dff.sv'),
  ]);
  expect([download.suggestedFilename(), await text(await download.createReadStream())]).toEqual([
    'dff.sv',
    RIGHT_DFF,
  ]);
});

test('a person takes control of the desktop, submits, and sees the replay', async () => {
  const { metadata } = await site.start({ task: '2048-near-win' });
  const page = await open(`rollouts/${metadata.name}`);
  await see(page, 'View only');
  await seeScreen(page);
  await click(page, 'button', 'Take control');
  await page.locator('canvas:focus').waitFor();
  await seeScreen(page);
  const picture = () => page.evaluate(`document.querySelector('canvas').toDataURL()`);
  const before = await picture();
  await page.keyboard.press('ArrowLeft');
  await eventually(async () => expect((await picture()) === before).toBe(false));

  await submit(page);
  await seeStat(page, 'Reward', '1.00');
  await click(page, 'link', 'Replay');
  await seeScreen(page);
  await click(page, 'button', 'Play');
  await page.getByRole('timer').filter({ hasNotText: '0:00.0 /' }).waitFor();
});

test("an Eval fills in live, and an attempt's markup is text, even once its Rollout has gone", async () => {
  const literals = [`--from-literal=apiKey=${API_KEY}`, `--from-literal=baseUrl=${(await provider).openai}`];
  await site.kubectl(['delete', 'secret', SECRET, '--ignore-not-found']);
  await site.kubectl(['create', 'secret', 'generic', SECRET, ...literals]);
  await site.task('homeless', { environment: 'absent' });
  const png =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
  const script = [
    [
      [
        'shell',
        { command: `echo '${MARKUP}'; base64 -d <<< ${png} > a.png; until [ -e go ]; do sleep .1; done` },
      ],
    ],
    [['read_file', { path: 'a.png' }]],
    [['write_file', { path: 'sources/dff.sv', content: RIGHT_DFF }]],
    MARKUP,
  ];
  const agent = { model: { name: 'openai/go', secret: SECRET, extra: { script } } };
  const page = await open('evals');
  await page.getByRole('heading', { name: 'Evals', exact: true }).waitFor();
  await site.evals.create({ tasks: ['homeless', 'simple-dff'], agent, rolloutTtlSeconds: 0 }, 'marked');
  const idle = await site.evals.create({ tasks: ['simple-dff'], agent: { none: {} } }, 'idle');

  await click(page, 'link', 'marked');
  await page.getByRole('gridcell', { name: 'under way' }).last().waitFor();
  await page.getByRole('gridcell', { name: 'fault, EnvironmentNotFound' }).waitFor();
  const name = await site.kubectl([
    'get',
    'ryro',
    '-l',
    'rollyard.dev/eval=marked',
    '-o',
    'jsonpath={.items[?(@.spec.task=="simple-dff")].metadata.name}',
  ]);
  await write(await site.rollouts.started(await site.rollouts.get(name)), { go: '' });
  await page.getByRole('gridcell', { name: 'reward 1.00' }).waitFor();
  await seeStat(page, 'Mean reward', '1.000');
  await seeStat(page, 'Faults', '1');
  await eventually(async () => expect(await site.rollouts.find(name)).toBeUndefined());

  await page.getByRole('grid').press('ArrowDown');
  await page.getByRole('grid').press('Enter');
  await see(page, `${name} (expired)`);
  await see(page, 'captures_on_rising_edges');
  await page.getByRole('region', { name: 'Prompt' }).getByText('dff').waitFor();
  await click(page, 'link', 'Trace');
  await page.reload();
  const trace = page.getByRole('list', { name: 'Trace' });
  await trace.getByRole('img').waitFor();
  expect(await trace.getByText(MARKUP).count()).toBe(3);
  expect(await trace.locator('img, script').evaluateAll((all) => all.map(({ src }: any) => src))).toEqual([
    `data:image/png;base64,${png}`,
  ]);

  await site.evals.finished(idle);
  await click(page, 'link', 'marked');
  await page.getByLabel('Compare with').selectOption('idle');
  await seeStat(page, 'B − A', '−1.000');
  await see(page, 'Left out, as graded in neither: homeless');
});

test('the token leaves the address, and is neither a cookie nor kept after signing out', async () => {
  const page = await visit(dashboard.url);
  await click(page, 'link', 'Pools');
  await page.getByRole('region', { name: 'verilog' }).waitFor();
  await page.goBack();
  expect([page.url().includes('token'), await page.context().cookies()]).toEqual([false, []]);
  await click(page, 'button', 'Sign out');
  await page.reload();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test('at the gateway itself, each identity is told what it may not do', async () => {
  const tokenOf = (account: string) =>
    site.kubectl(['create', 'token', account, '--audience', GATEWAY_AUDIENCE]);
  const [forward, { metadata }] = await Promise.all([forwardToGateway(site, 'http'), site.start()]);
  try {
    const page = await visit(
      `http://127.0.0.1:${forward.port}/#/${site.namespace}/rollouts/${metadata.name}`,
    );
    async function signIn(token: string) {
      await page.getByLabel('Token').fill(token);
      await click(page, 'button', 'Sign in');
    }
    await signIn('nöt a token');
    await see(page, 'The token has expired, or is not for this gateway.');
    await signIn(await tokenOf('default'));
    await see(page, 'You have no access yet');
    await click(page, 'button', 'Use another token');

    await signIn(await tokenOf('rollyard-observer'));
    await see(page, 'You may only watch');
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    await click(page, 'link', 'Tasks');
    await see(page, 'This identity may not list tasks');
  } finally {
    forward.stop();
  }
});
