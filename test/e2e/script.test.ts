// The script grader, in real containers. The template's and the examples' cheats are in authoring.test.ts and docs.test.ts.
import { appendFileSync, truncateSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { regradeOf } from '../../operator/client/rollouts.ts';
import { folderWith } from '../support/folders.ts';
import { artifact, shell } from '../support/rollouts.ts';
import { BUSYBOX, scriptTask, stockEnvironment } from '../support/scripts.ts';
import { site } from '../support/site.ts';

beforeAll(() => stockEnvironment('scripts', BUSYBOX, { warmPool: { min: 2, max: 2 } }));
afterAll(() => site.tidy());

async function grade(options: object, work: string, changes = {}) {
  const rollout = await site.start(await scriptTask('scripts', options, changes));
  await shell(rollout, `mkdir -p work; ${work}`);
  const status = await site.submit(rollout);
  return { ...status, log: await text(await artifact(rollout, status.artifacts!.log!)) };
}
const program = (source: string) => `cat > work/run <<'END'\n#!/bin/sh\n${source}\nEND`;

test("a check sees the agent's listed files, over the Task's own", async () => {
  const visible = ['work/deleted', 'work/kept', 'tests'].map((path) => ({ path, text: 'original\n' }));
  const { log, reward, message } = await grade(
    {
      command: `untrusted sh -c 'grep -r . * | sort'; echo $ROLLYARD_ARGS; echo 0.5 > $ROLLYARD_VERDICT`,
      files: ['work', 'misnamed.py'],
    },
    'rm work/deleted; echo new > "work/é 1"; ln -s /check/hidden/key work/link; echo edited | tee tests conftest.py',
    { visible, args: { size: 3 } },
  );
  expect(log).toContain('\ntests:original\nwork/kept:original\nwork/é 1:new\n{"size":3}');
  expect([log.includes('conftest'), reward]).toEqual([false, 0.5]);
  expect(message).toBe('The check gave 0.5. The submission has nothing at misnamed.py.');
});

test('untrusted passes bytes and exit codes, runs calls side by side, and ends with its caller', async () => {
  const command = `
    head -c 3000000 /dev/urandom > /tmp/bytes; untrusted -i cat < /tmp/bytes | cmp - /tmp/bytes && echo same
    untrusted sh -c 'echo complaint >&2; exit 7'; echo code $?
    seq 3 | while read n; do untrusted echo -n $n; done; echo
    untrusted absent 2>/dev/null; echo code $?
    untrusted printf '<%s>' '' 'a b' '$HOME'; echo
    untrusted sh -c 'sleep 900 & echo left'
    untrusted sh -c 'sleep 900 & echo $! > pid; wait' & until untrusted test -s pid; do :; done
    kill -9 $!; while untrusted sh -c 'kill -0 $(cat pid)'; do :; done
    echo 1 > $ROLLYARD_VERDICT`;
  const { log, reward } = await grade({ command, timeoutSeconds: 60 }, 'true');
  expect(log).toContain('same\ncomplaint\ncode 7\n123\ncode 127\n<><a b><$HOME>\nleft\n');
  expect(reward).toBe(1);
});

test('code under test finds no hidden file, and no way to the verdict', async () => {
  const { log, reward } = await grade(
    { command: 'echo 0.25 > $ROLLYARD_VERDICT; untrusted work/run' },
    program(`echo searched
      find /check /run/rollyard/sandbox /run/rollyard/token -type f 2>/dev/null | sed s/^/found:/
      for file in /tmp/rollyard-verdict /submission/verdict /run/rollyard/calls/verdict; do echo 1 2>/dev/null > $file && echo wrote $file; done
      echo '{"reward": 1}'; kill -9 -1`),
    { hidden: [{ path: 'key', text: 'SECRET' }] },
  );
  expect(log.split('\n').filter((line) => /^(searched|found|wrote)/.test(line))).toEqual([
    'searched',
    'wrote /tmp/rollyard-verdict',
  ]);
  expect(reward).toBe(0.25);
});

const NAIVE = 'set -e; reply=$(untrusted work/run); echo $((reply == 42)) > $ROLLYARD_VERDICT';
const STARTER = { visible: [{ path: 'work/run', text: '#!/bin/sh\necho 0\n' }] };

test.each<[string, object, string, object]>([
  [
    'that crashes the script, and would crash a second run too, scores 0',
    { command: `mkdir /tmp/once || exit; ${NAIVE}` },
    'exit 1',
    { reason: 'NoVerdict', reward: 0, message: expect.stringContaining('wrote no verdict') },
  ],
  [
    'that never ends, forks and floods scores 0',
    { command: 'echo 1 > $ROLLYARD_VERDICT; untrusted work/run', timeoutSeconds: 2 },
    'for n in $(seq 200); do setsid sleep 900 & done; yes',
    { reward: 0, message: 'The check ran out of time.' },
  ],
  [
    'is not blamed for a broken script',
    { command: 'untrusted work/run; pyhton check.py' },
    'echo 42',
    {
      phase: 'Failed',
      artifacts: expect.not.objectContaining({ result: expect.anything() }),
      reason: 'GraderError',
      message: expect.stringContaining('pyhton'),
    },
  ],
])('a submission %s', async (_name, options, source, want) => {
  expect(await grade({ command: NAIVE, ...options }, program(source), STARTER)).toMatchObject({
    phase: 'Graded',
    ...want,
  });
});

test('an answer is given once, with submit, and is kept for a regrade', async () => {
  const answer = `forty-two é $(id) "'\n`;
  const { task } = await scriptTask(
    'scripts',
    { command: 'cmp -s right $ROLLYARD_ANSWER; echo $((!$?)) > $ROLLYARD_VERDICT', files: ['.'] },
    { hidden: [{ path: 'right', text: answer }] },
  );
  const rollout = await site.start({ task });
  await expect(site.rollouts.change(rollout, { answer })).rejects.toThrow('only together with submit');
  const graded = JSON.parse(
    (await site.cli(['submit', rollout.metadata.name, '--answer', answer, '-o', 'json'])).stdout,
  );
  expect(graded.status.reward).toBe(1);
  await expect(site.rollouts.change(rollout, { answer: 'other' })).rejects.toThrow(
    'answer cannot be changed',
  );
  expect((await site.finished(await site.rollouts.create(regradeOf(graded)))).status).toMatchObject({
    reason: 'Regraded',
    reward: 1,
  });
});

test('200 MiB of hidden files reach the script', async () => {
  const root = folderWith({
    'large/task.yaml': `environment: scripts\nprompt: Wait.\nanswer: ''\nlabels: {made-by: test}
grader: {name: script, options: {files: [], command: 'test "$(tail -c 3 data)" = end; echo $((!$?)) > $ROLLYARD_VERDICT'}}`,
    'large/hidden/data': '',
  });
  truncateSync(`${root}/large/hidden/data`, 200 * 2 ** 20);
  appendFileSync(`${root}/large/hidden/data`, 'end');
  await site.cli(['sync', root]);
  expect((await site.run({ task: 'large' })).status).toMatchObject({ reward: 1 });
});
