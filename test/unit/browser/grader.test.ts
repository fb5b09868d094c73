import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, expect, jest, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { DIRECTIONS } from '../../../graders/browser/board.ts';
import { goalOf } from '../../../graders/browser/goal.ts';
import { BrowserGrader } from '../../../graders/browser/grader.ts';
import { MAX_CONNECTIONS, MAX_MESSAGE_BYTES } from '../../../graders/browser/limits.ts';
import { Session } from '../../../graders/browser/session.ts';
import type { GradingTools } from '../../../graders/grader.ts';
import type { Args } from '../../../operator/api/args.ts';
import { folderWith } from '../../support/folders.ts';
import { fakeBrowser, FakePage } from './fake-browser.ts';

const SEED = 7;
const left = { type: 'move', direction: 'left' };

const pageFolder = folderWith({ 'main.js': '', 'style.css': '' });

const running: { close(): unknown }[] = [];
afterEach(() => {
  jest.restoreAllMocks();
  for (const part of running.splice(0)) part.close();
});

async function staged(template = '2048-near-win', args: Args = {}) {
  const browser = await fakeBrowser();
  const grader = new BrowserGrader({ appsPort: 0, devToolsPort: browser.port, pageFolder });
  running.push(browser, grader);
  await grader.warmUp();
  const grading = await grader.setup({
    options: { template },
    args,
    seed: SEED,
    prompt: '',
    hidden: new Map(),
  });

  async function reward() {
    const { submission } = await grading.freeze!({ inTime: true });
    return (await grading.grade(submission, { log() {} } as unknown as GradingTools)).reward;
  }
  return { ...(await browser.navigated), methods: browser.methods, reward };
}

test('setup resolves once the focused tab shows the task, without a second navigation', async () => {
  const { page, methods } = await staged();
  expect(page.update?.view).toMatchObject({ app: '2048', moves: 150 });
  expect(methods).toEqual(['Page.navigate', 'Page.bringToFront']);
});

test('every tab shows the same live state', async () => {
  const { page, url } = await staged();
  const other = new FakePage(url);
  expect(await other.viewAfter(0)).toEqual(page.update?.view);
  const updated = once(page.socket, 'message');
  other.send(left);
  await updated;
  expect(page.update?.view).toMatchObject({ moves: 151 });
});

test('a burst of moves is played whole and in order', async () => {
  const { page } = await staged('2048-reach-tile', { board_size: 6 });
  const expected = new Session(goalOf({ template: '2048-reach-tile' }, { board_size: 6 }), SEED);
  for (let index = 0; index < 1000; index++) {
    const action = { type: 'move', direction: DIRECTIONS[index % 4] };
    page.send(action);
    expected.act(action);
  }
  expect(await page.viewAfter(1000)).toEqual(expected.state);
});

test('freezing takes the input that a page still has, and none after it', async () => {
  // A busy machine must not run the grader out of patience.
  jest.spyOn(AbortSignal, 'timeout').mockReturnValue(new AbortController().signal);
  const { page, reward } = await staged();
  const pending = [left];
  page.beforeReceipt = () => pending.splice(0).forEach((action) => page.send(action));
  expect(await reward()).toBe(1);
  page.send({ type: 'newGame' });
  expect(await page.viewAfter(2)).toMatchObject({ moves: 151 });
});

test.each<[string, (page: FakePage) => void]>([
  ['closed', (page) => page.socket.close()],
  ['crashed', (page) => page.socket.terminate()],
  ['spinning', (page) => page.socket.removeAllListeners('message')],
  ['never quiet', (page) => (page.beforeReceipt = () => page.send('noise'))],
])('the work is graded when the page is %s', async (_name, disturb) => {
  const { page, reward } = await staged();
  page.send(left);
  await page.viewAfter(1);
  disturb(page);
  expect(await reward()).toBe(1);
});

test.each([
  ['GET', '/', 200],
  ['GET', '/?again', 200],
  ['GET', '/main.js', 200],
  ['GET', '/style.css', 200],
  ['POST', '/', 404],
  ['POST', '/api/eval/set_board', 404],
  ['POST', '/api/game/set_target', 404],
  ['GET', '/api/eval/stats', 404],
  ['GET', '/docs', 404],
  ['GET', '/..%2fmain.js', 404],
])('%s %s answers %d', async (method, path, status) => {
  const { url } = await staged();
  const response = await fetch(new URL(path, url), { method });
  expect(response.status).toBe(status);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('a page that does not show that it reads gets one update, however many there are', async () => {
  const { url, page } = await staged('2048-score');
  const deaf = new WebSocket(new URL('/actions', url), { autoPong: false });
  let updates = 0;
  deaf.on('message', () => updates++);
  await once(deaf, 'ping');
  deaf.pong('a guess');
  for (let count = 1; count <= 20; count++) {
    page.send(left);
    await page.viewAfter(count);
  }
  expect(updates).toBe(1);
});

test('a title with markup reaches a reloaded page as data', async () => {
  const title = '</script><img src=x onerror=alert(1)><!--';
  const { page, url } = await staged('todo-create', { title });
  page.send({ type: 'add', title, description: '' });
  await page.viewAfter(1);
  const html = await (await fetch(url)).text();
  const [, json] = /id="first-view">([^<]*)<\/script>/.exec(html)!;
  expect(JSON.parse(json!)).toMatchObject({ items: [{ title }] });
});

test('a malformed message is skipped, and an oversized one ends only its own connection', async () => {
  const { page, url, reward } = await staged();
  const other = new FakePage(url);
  await other.viewAfter(0);
  other.send('x'.repeat(MAX_MESSAGE_BYTES));
  await once(other.socket, 'close');
  page.socket.send('{');
  page.send(left);
  await page.viewAfter(2);
  expect(await reward()).toBe(1);
});

test('connections past the limit are refused, and the open page still works', async () => {
  const { page, url } = await staged();
  for (let open = 1; open < MAX_CONNECTIONS; open++) await new FakePage(url).viewAfter(0);
  await expect(new FakePage(url).viewAfter(0)).rejects.toThrow(/socket hang up|ECONNRESET|EPIPE/);
  page.send(left);
  expect(await page.viewAfter(1)).toMatchObject({ moves: 151 });
});

test('a connection that pipelines requests gets one answer at most', async () => {
  const { url } = await staged();
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  let received = '';
  socket.on('data', (data) => (received += data.toString())).on('error', () => socket.destroy());
  socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n'.repeat(1000));
  await new Promise((resolve) => socket.on('close', resolve));
  expect([...received.matchAll(/HTTP\/1\.1/g)].length).toBeLessThanOrEqual(1);
});
