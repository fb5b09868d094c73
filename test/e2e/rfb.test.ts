// The same browser as a computer-use agent meets it, and as a person watches it. Who may log in is in access.test.ts.
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import {
  closeAfterTest,
  pageOf,
  startBrowser,
  submitWithEvents,
  TOKEN,
  viewerOf,
} from '../support/browser.ts';
import { eventually, PATIENCE_MS } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { KEYS } from '../support/rfb.ts';
import { artifact } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { forwardToGateway, holdCli, holdPort } from '../support/ssh.ts';

const BLACK = [0, 0, 0];
const userOf = (rollout) => new URL(rollout.status.endpoints.rfb).username;

async function held<Port extends { stop: () => void }>(starting: Promise<Port>) {
  const port = await starting;
  closeAfterTest(port.stop);
  return port;
}

test('the first screenshot shows the task, and it is solved over rfb alone, < and > included', async () => {
  const title = 'a < b > C_d';
  const rollout = await startBrowser('todo-create-meeting', { args: { title } });
  const viewer = await viewerOf(rollout);
  viewer.type(title);
  viewer.press(KEYS.enter);
  expect([viewer.width, viewer.height]).toEqual([1280, 800]);
  expect((await viewer.screenshot()).pixelAt(4, 600)).not.toEqual(BLACK);
  expect((await site.submit(rollout)).reward).toBe(1);
});

test('what is done over rfb is seen over cdp, and the reverse', async () => {
  const rollout = await startBrowser('2048-near-win');
  const [viewer, page] = [await viewerOf(rollout), await pageOf(rollout)];
  viewer.press(KEYS.left);
  await page.getByText('You reached the target!').waitFor();
  await page.evaluate(
    "document.body.style.cssText = 'background: rgb(255, 0, 0); margin: 0; min-height: 100vh'; document.body.replaceChildren()",
  );
  await eventually(async () => expect((await viewer.screenshot()).pixelAt(4, 600)).toEqual([255, 0, 0]));
});

test('a view-only connection sees the screen, and the server drops its input', async () => {
  const rollout = await startBrowser('2048-near-win');
  const onlooker = await viewerOf(rollout, true);
  onlooker.press(KEYS.left);
  expect((await onlooker.screenshot()).pixelAt(4, 600)).not.toEqual(BLACK);
  const { status, events } = await submitWithEvents(rollout);
  expect([status.reward, events.length]).toEqual([0, 1]);
});

test.each<[string, (rollout: any) => Promise<{ port: number; stop: () => void }>, string]>([
  ["the gateway's port", () => forwardToGateway(site, 'rfb'), 'Plain'],
  [
    'rollyard connect',
    async ({ metadata }) => {
      const connected = await holdCli(site, ['connect', metadata.name, '-o', 'json']);
      return { ...connected, port: Number(new URL(JSON.parse(connected.line).rfb).port) };
    },
    'None',
  ],
])("TigerVNC's viewer solves a task through %s", async (_name, open, security) => {
  const rollout = await startBrowser('2048-near-win');
  const { port } = await held(open(rollout));
  const display = execa('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x900x24'], { reject: false });
  closeAfterTest(() => display.kill());
  const DISPLAY = `:${String(await once(display.stdout, 'data')).trim()}`;
  const env = { DISPLAY, HOME: folderWith(), VNC_USERNAME: userOf(rollout), VNC_PASSWORD: TOKEN };
  const viewer = execa('xtigervncviewer', ['-SecurityTypes', security, `127.0.0.1::${port}`], {
    env,
    reject: false,
  });
  closeAfterTest(() => viewer.kill());

  const page = await pageOf(rollout);
  await eventually(async () => {
    const window = ['search', '--onlyvisible', '--name', 'rollyard', 'windowfocus', '--sync'];
    await execa('xdotool', [...window, 'key', '--window', '0', 'Left'], { env, timeout: 5_000 });
    expect(await page.getByText('You reached the target!').count()).toBe(1);
  });
  expect((await site.submit(rollout)).reward).toBe(1);
});

async function watch(rollout, flags: string[] = []) {
  const args = ['-n', site.namespace, 'watch', rollout.metadata.name, '-o', 'json', ...flags];
  const { url } = JSON.parse((await held(holdPort('rollyard', args))).line);
  const executablePath = (await execa('sh', ['-c', 'command -v chromium'])).stdout;
  const browser = await chromium.launch({ executablePath });
  closeAfterTest(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url);
  const isPainted = `document.querySelector('canvas').getContext('2d').getImageData(4, 600, 1, 1).data[0] > 0`;
  await eventually(async () => expect(await page.evaluate(isPainted)).toBe(true));
  return page;
}

test('rollyard watch gives control through noVNC when asked, and a replay once the pod is gone', async () => {
  const rollout = await startBrowser('todo-create-groceries', { args: { title: '<b>' } });
  const live = await watch(rollout, ['--control']);
  await live.locator('canvas').focus();
  await live.keyboard.type('<b>\n');
  await (await pageOf(rollout)).getByRole('checkbox').waitFor();

  const { reward, artifacts } = await site.submit(rollout);
  const screenshot = await buffer(await artifact(rollout, artifacts!.screenshot!));
  expect([reward, screenshot.readUInt32BE(16), screenshot.readUInt32BE(20)]).toEqual([1, 1280, 800]);
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());

  const replay = await watch(rollout);
  await eventually(async () => expect(await replay.locator('#events').textContent()).toContain('"<b>"'));
  expect(await replay.getByRole('status').textContent()).toContain('reward 1');
});

test('an Environment can turn the replay off', async () => {
  await site.environment('unrecorded', { replay: false }, 'todo-complete-3');
  const { artifacts } = (await site.run({ task: 'unrecorded', agent: { none: {} } })).status;
  expect(Object.keys(artifacts!).sort()).toEqual(['events', 'log', 'result', 'screenshot', 'submission']);
});
