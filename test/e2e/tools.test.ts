// The tools that a model is given, against real pods.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { PNG } from 'pngjs';
import { callTool, toolboxFor } from '../../operator/tools/toolbox.ts';
import { eventually } from '../support/eventually.ts';
import { connectViewer } from '../support/rfb.ts';
import { site } from '../support/site.ts';

const toolboxes: { close(): Promise<void> }[] = [];
afterAll(async () => {
  await Promise.all(toolboxes.map((toolbox) => toolbox.close()));
  await site.tidy();
});

/** Calls a tool, and gives its first piece of content. */
function agentOf(rollout, browser: 'cdp' | 'rfb' = 'cdp') {
  const toolbox = toolboxFor(rollout, site.gateway, browser);
  toolboxes.push(toolbox);
  return async (name: string, input = {}, signal = new AbortController().signal): Promise<any> => {
    const { content, isError } = await callTool(toolbox.tools, name, JSON.stringify(input), signal);
    return { ...content[0], isError };
  };
}

const pictureIn = ({ png }) => PNG.sync.read(Buffer.from(png, 'base64'));
const refOf = ({ text }, element: string) => new RegExp(`${element}.*\\[ref=(\\w+)`).exec(text)![1];

describe('over ssh', () => {
  let rollout, call;
  const shell = async (command: string, options = {}) => (await call('shell', { command, ...options })).text;
  const isRunning = async (words: string) =>
    (await shell(`cat /proc/*/cmdline | tr '\\0' ' '`)).includes(words);
  beforeAll(async () => {
    rollout = await site.start();
    call = agentOf(rollout);
  });

  test.each([
    ['both streams, and the exit code', 'pwd; echo no >&2; exit 3', '/workspace\nno\n[exit code 3]'],
    ['no output', '', '[exit code 0]'],
    ['no standard input', 'cat; echo done', 'done\n[exit code 0]'],
    ['any bytes', String.raw`printf 'é\0\xff'`, 'é\uFFFD\uFFFD\n[exit code 0]'],
    ['a long command', `echo ${'é'.repeat(200_000)} | wc -c`, '400001\n[exit code 0]'],
    ['output that just fits', 'printf %16000s x', `${'x'.padStart(16_000)}\n[exit code 0]`],
    ['a kill that is no timeout', 'echo bye; kill -9 0', 'bye\n[exit code 137]'],
  ])('shell: %s', async (_name, command, want) => {
    expect(await shell(command)).toBe(want);
  });

  test('long output keeps its ends, and a timeout kills all that the command started', async () => {
    expect(await shell('seq 1000000')).toMatch(/^1\n2\n.{7900,8100}left out.{7900,8100}\n1000000\n\[exit/s);
    const flood = await shell("trap '' TERM; sleep 701 & echo first; yes", { timeoutSeconds: 3 });
    expect(flood).toMatch(/^first\ny\n.{15000,16100}timed out after 3 s/s);
    await eventually(async () => expect(await isRunning('sleep 701')).toBe(false));
  });

  test('a server outlives its call, and can go on printing', async () => {
    const server = 'until [ -e go ]; do sleep 0.1; done; seq 100000 && touch printed';
    expect(await shell(`(${server}) & echo started`)).toBe('started\n[exit code 0]');
    expect(await shell('touch go; until [ -e printed ]; do sleep 0.1; done')).toBe('[exit code 0]');
  });

  test('an abort kills its command', async () => {
    const caller = new AbortController();
    const running = call('shell', { command: 'sleep 702' }, caller.signal);
    await eventually(async () => expect(await isRunning('sleep 702')).toBe(true));
    caller.abort(new Error('Enough.'));
    await expect(running).rejects.toThrow('Enough.');
    await eventually(async () => expect(await isRunning('sleep 702')).toBe(false));
  });

  test("paths and contents stay text, whatever the shell's start-up prints", async () => {
    const path = "-a b/$(touch hit)/it's *\n.txt";
    await call('write_file', { path: '.bashrc', content: 'echo welcome; cd /' });
    await call('write_file', { path, content: 'one `x`\ntwo\nthree' });
    await call('edit_file', { path, old: 'two', new: '$& é' });
    expect((await call('read_file', { path })).text).toBe('one `x`\n$& é\nthree');
    expect((await call('read_file', { path, offset: 2, limit: 1 })).text).toMatch(/^\$& é\n.*offset 3/);
    expect(await shell('rm .bashrc; test -e hit')).toBe('[exit code 1]');
    await call('write_file', { path, content: '' });
    expect((await call('read_file', { path })).text).toBe('[empty file]');
  });

  test('a PNG is shown', async () => {
    const png = PNG.sync.write(new PNG({ width: 3, height: 2 })).toString('base64');
    await shell(`base64 -d <<<${png} >chart`);
    expect(await call('read_file', { path: 'chart' })).toEqual({ type: 'image', png, isError: false });
  });

  test('files that cannot be used are refused with the reason', async () => {
    await shell('mkfifo pipe; truncate -s 3M large');
    for (const [name, input, reason] of [
      ['read_file', { path: 'absent' }, 'No such file'],
      ['read_file', { path: 'pipe' }, 'not a regular file'],
      ['write_file', { path: '/etc/passwd', content: 'x' }, '/etc/passwd'],
      ['edit_file', { path: 'large', old: 'a', new: 'b' }, 'larger than 2 MiB'],
    ] as const)
      expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringContaining(reason) });
  });

  test('an agent that kills its sshd gets an error, and then a new connection', async () => {
    expect((await call('shell', { command: 'kill -9 -1' })).isError).toBe(true);
    await eventually(async () => expect(await shell('echo back')).toBe('back\n[exit code 0]'));
  });

  test('a Rollout that has ended gives ordinary errors', async () => {
    await site.submit(rollout);
    expect(await call('shell', { command: 'true' })).toMatchObject({ isError: true });
  });
});

describe('in a browser', () => {
  const title = 'a <b> "É" 日本語 😀';

  test('a task is solved over cdp', async () => {
    const rollout = await site.start({ task: 'todo-create-groceries', args: { title } });
    const call = agentOf(rollout, 'cdp');
    const ref = refOf(await call('browser_snapshot'), 'textbox "Title"');
    await call('browser_type', { ref, text: 'wrong' });
    const typed = await call('browser_keys', { keys: ['Control+A', 'x', '+', 'Enter'] });
    const clicked = await call('browser_click', { ref: refOf(typed, 'checkbox "x\\+"') });
    expect(clicked.text).toContain('1 of 1 completed');
    expect(await call('browser_click', { ref: 'e999' })).toMatchObject({
      text: expect.stringContaining('new snapshot'),
    });
    await call('browser_type', { ref, text: title, submit: true });
    expect((await site.submit(rollout)).reward).toBe(1);
  });

  test('a task is solved over rfb, and a screenshot has the pixels that the server sends raw', async () => {
    const rollout = await site.start({ task: 'todo-create-groceries', args: { title } });
    const call = agentOf(rollout, 'rfb');
    await call('mouse', { action: 'click', x: 100, y: 700 });
    const viewer = await connectViewer(await site.gateway.tunnel(rollout.metadata, 'rfb'));
    await eventually(async () => {
      const raw = PNG.sync.read((await viewer.screenshot()).toPng());
      expect(pictureIn(await call('screenshot')).data.equals(raw.data)).toBe(true);
    });
    viewer.close();

    expect((await call('mouse', { action: 'click', x: 1280, y: 0 })).text).toContain('1280×800');
    await call('mouse', { action: 'click', x: 436, y: 236 });
    await call('keyboard', { text: 'wrong', keys: ['Control+a'] });
    await call('keyboard', { text: title, keys: ['Enter'] });
    expect((await site.submit(rollout)).reward).toBe(1);
  });

  test('a game takes hundreds of keys at once, and goes on after its tab crashes or the browser closes', async () => {
    const rollout = await site.start({ task: '2048-score-5000', seed: 1 });
    const [cdp, rfb] = [agentOf(rollout, 'cdp'), agentOf(rollout, 'rfb')];
    const scoreIn = ({ text }) => Number(/"Score".*: "?(\d+)/.exec(text)![1]);
    const keys = Array(50).fill(['ArrowLeft', 'ArrowDown', 'ArrowRight', 'ArrowUp']).flat();
    const score = scoreIn(await cdp('browser_keys', { keys }));
    expect(score).toBeGreaterThan(200);
    await rfb('keyboard', { keys: ['Control+l'] });
    await rfb('keyboard', { text: 'chrome://kill/\n' });
    await eventually(async () => expect(scoreIn(await cdp('browser_snapshot'))).toBe(score));
    await rfb('keyboard', { keys: ['Control+Shift+w'] });
    await eventually(async () => expect(scoreIn(await cdp('browser_snapshot'))).toBe(score));
  });
});
