import { setImmediate as settle } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import { pino } from 'pino';
import { MiB } from '../../../operator/api/limits.ts';
import { Runner } from '../../../operator/runner/runner.ts';
import { metadata, rollout } from '../../support/objects.ts';

test.each([
  ['1 GiB', 341, 1024 * MiB],
  ['64 GiB', 2_000, 65_536 * MiB],
  ['no limit on memory', 2_000, 0],
])('a runner with %s works on %d Rollouts at once', async (_name, most, bytes) => {
  jest.spyOn(process, 'constrainedMemory').mockReturnValue(bytes);
  const ready = rollout('Ready', { agent: { none: {} } });
  const items = Array.from({ length: most + 1 }, (_, index) => ({
    ...ready,
    metadata: metadata(`r${index}`),
  }));
  const never = () => new Promise(() => {});
  const submit = jest.fn(never);
  const kube: any = {
    list: async () => ({ items, resourceVersion: '1' }),
    authenticated: never,
    patch: submit,
  };
  await new Runner(kube, {} as any, { namespaces: ['lab'] } as any, pino({ enabled: false })).start();
  await settle();
  expect(submit).toHaveBeenCalledTimes(most);
});
