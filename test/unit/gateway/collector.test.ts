import { readdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import { digestOf } from '../../../operator/api/digest.ts';
import { collect } from '../../../operator/gateway/store/collector.ts';
import { Store } from '../../../operator/gateway/store/store.ts';
import { openVolume } from '../../../operator/gateway/store/volume.ts';
import { folderWith } from '../../support/folders.ts';
import { metadata, rollout, task } from '../../support/objects.ts';

const DAY_MS = 86_400_000;
const PLAN = JSON.stringify({
  version: 1,
  tasks: [],
  attempts: 1,
  earlier: [{ rollout: { uid: 'regraded-by-eval' } }],
});
const ROWS = JSON.stringify({
  version: 1,
  entries: [{ slot: 0, rollout: { uid: 'in-a-row' }, episode: { uid: 'its-episode' } }],
});
const ledger = { plan: digestOf(PLAN), segments: [{ digest: digestOf(ROWS), rows: 1 }] };
const evaluation = (uid: string, phase: string) => ({
  metadata: metadata(uid, { uid }),
  status: { phase, ledger },
});
const stored = (content: string) => ({ path: content, stored: { digest: digestOf(content), size: 1 } });

const OBJECTS = {
  rollouts: [
    {
      ...rollout('Graded', { regrade: { name: 'a', uid: 'regraded', submission: digestOf('') } }),
      metadata: metadata('a', { uid: 'present' }),
    },
  ],
  evals: [evaluation('running', 'Running'), evaluation('over', 'Completed')],
  tasks: [task({ hidden: [stored('key')], wrong: [{ name: 'a', files: [stored('cheat')] }] })],
};

/** With how many days each lasts. */
const FILES: [namespace: string, kind: any, id: string, content: string, days: number][] = [
  ...['present', 'regraded', 'in-a-row', 'its-episode', 'regraded-by-eval'].map((id): any => [
    'lab',
    'rollouts',
    id,
    'log',
    Infinity,
  ]),
  ...['running', 'over'].flatMap((id) =>
    [PLAN, ROWS].map((content): any => ['lab', 'evals', id, content, Infinity]),
  ),
  ['lab', 'rollouts', 'expired', 'log', 30],
  ['lab', 'evals', 'running', 'superseded', Infinity],
  ['lab', 'evals', 'over', 'superseded', 0.1],
  ['lab', 'evals', 'deleted', ROWS, 30],
  ['lab', 'tasks', 'counter', 'key', Infinity],
  ['lab', 'tasks', 'counter', 'cheat', Infinity],
  ['lab', 'tasks', 'counter', 'replaced', 30],
  ['lab', 'tasks', 'deleted', 'key', 30],
  ['lab-2', 'rollouts', 'expired', 'log', Infinity],
];

async function filledStore(files = FILES) {
  const root = folderWith();
  const store = new Store(await openVolume(root));
  for (const [namespace, kind, id, content] of files)
    await store.put({ namespace, kind, id }, digestOf(content), Readable.from([Buffer.from(content)]));
  const kube: any = { list: async ({ plural }) => ({ items: OBJECTS[plural] }) };
  const collectAfter = (days: number) =>
    collect({ kube, store, retentionDays: 30 }, 'lab', Date.now() + days * DAY_MS);
  const has = ([namespace, kind, id, content]: (typeof FILES)[number]) =>
    store.get({ namespace, kind, id }, digestOf(content)).then(
      ({ content }) => Boolean(content.destroy()),
      () => false,
    );
  return { root, collectAfter, has };
}

test.each([0, 29, 31, 10_000])(
  'after %d days, only what nothing refers to, and is old enough, has gone',
  async (days) => {
    const { root, collectAfter, has } = await filledStore();
    await collectAfter(days);
    expect(await Promise.all(FILES.map(has))).toEqual(FILES.map((file) => file[4] > days));
    expect(readdirSync(`${root}/v1/lab/rollouts`).includes('expired')).toBe(days < 30);
  },
);

test('nothing goes if a ledger cannot be read', async () => {
  const files = FILES.filter(([, , id, content]) => id !== 'over' || content !== ROWS);
  const { collectAfter, has } = await filledStore(files);
  await expect(collectAfter(31)).rejects.toThrow('The store has no');
  expect(await Promise.all(files.map(has))).not.toContain(false);
});
