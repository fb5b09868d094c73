// The store on a file system that really fills up.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { digestOf } from '../../../operator/api/digest.ts';
import { KiB } from '../../../operator/api/limits.ts';
import { Gateway } from '../../../operator/client/gateway.ts';
import { keyOfFile, Store } from '../../../operator/gateway/store/store.ts';
import { openVolume } from '../../../operator/gateway/store/volume.ts';
import { folderWith } from '../../support/folders.ts';
import { gatewayWith } from '../../support/gateway.ts';

/** The mount belongs to a process of its own, and goes when that does. */
async function tinyVolume() {
  const folder = folderWith();
  const script = 'mount -t tmpfs -o size=256k tmpfs "$0" && echo && cat';
  const holder = execa('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder]);
  await Promise.race([once(holder.stdout, 'data'), holder]);
  return { root: `/proc/${holder.pid}/root${folder}`, unmount: () => void holder.stdin.end() };
}

const { root, unmount } = await tinyVolume();
afterAll(unmount);

test('a full volume says so, keeps no part of the file, and takes it once there is room', async () => {
  const shelf = await openVolume(root);
  const app = await gatewayWith({ store: new Store(shelf), access: { requireBlobs: async () => {} } });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const gateway = new Gateway(async () => ({ url, token: 'any' }));
  const owner = { namespace: 'lab', kind: 'rollouts', id: 'uid' } as const;
  const upload = (content: Buffer) => gateway.upload(owner, digestOf(content), content);
  const [first, second] = [randomBytes(200 * KiB), randomBytes(200 * KiB)];

  await upload(first);
  await expect(upload(second)).rejects.toMatchObject({
    status: 507,
    message: expect.stringContaining('Enlarge its PersistentVolumeClaim'),
  });
  expect(readdirSync(`${root}/partial`)).toEqual([]);
  expect(await shelf.room!()).toEqual({ freeBytes: 56 * KiB, totalBytes: 256 * KiB });
  expect(digestOf(await buffer(await gateway.download(owner, digestOf(first))))).toBe(digestOf(first));

  await shelf.remove(keyOfFile(owner, digestOf(first)));
  await upload(second);
  await app.close();
});
