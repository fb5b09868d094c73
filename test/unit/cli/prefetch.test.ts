import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { artifactsOf } from '../../../operator/api/gateway.ts';
import { prefetched } from '../../../operator/cli/prefetch.ts';

const regraded: any = {
  episode: { uid: 'first' },
  submission: { uid: 'first', submission: 'work' },
  rollout: { uid: 'second' },
  artifacts: { submission: 'work', log: 'log', replay: 'large' },
};

async function read(downloadSmall) {
  const alone = async (_owner, name = 'trace') => Readable.from([`${name} alone`]);
  const store = await prefetched({ downloadSmall, download: alone, trace: alone }, 'lab', [regraded]);
  const [first, second] = ['first', 'second'].map((uid) => artifactsOf({ namespace: 'lab', uid }));
  const files = [
    store.trace(first!),
    store.download(first!, 'work'),
    ...['log', 'large'].map((name) => store.download(second!, name)),
  ];
  return Promise.all(files.map(async (file) => text(await file)));
}

test('only what a batch leaves out is fetched by itself', async () => {
  const batch = async (_namespace, files) =>
    files.map(({ uid, name }) =>
      name === 'large' ? undefined : Buffer.from(name === 'trace' ? '' : `${name} of ${uid}`),
    );
  expect(await read(batch)).toEqual(['', 'work of first', 'log of second', 'large alone']);
});

test('a batch that fails loses nothing', async () => {
  expect(await read(() => Promise.reject(new Error('Away.')))).toEqual([
    'trace alone',
    'work alone',
    'log alone',
    'large alone',
  ]);
});
