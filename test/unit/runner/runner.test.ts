import { setTimeout as sleep } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import { pino } from 'pino';
import { MiB } from '../../../operator/api/limits.ts';
import { Runner } from '../../../operator/runner/runner.ts';
import { eventually } from '../../support/eventually.ts';
import { metadata, rollout } from '../../support/objects.ts';

test('a runner claims one Rollout for each 3 MiB that it has, and leaves the rest until one ends', async () => {
  jest.spyOn(process, 'constrainedMemory').mockReturnValue(7 * MiB);
  const waiting = ['a', 'b', 'c', 'd'].map((name) => ({
    ...rollout('Ready', { agent: { reference: {} } }),
    metadata: metadata(name),
  }));
  const claimed: string[] = [];
  const episodes: (() => void)[] = [];
  let version = 1;
  const kube: any = {
    list: async () => ({ items: waiting, resourceVersion: '1' }),
    authenticated: () => new Promise(() => {}),
    // An episode begins by reading its Task, and ends at once if there is none.
    get: () => new Promise<void>((resolve) => episodes.push(resolve)),
    async patch(_resource, { name }, { status }) {
      if (status.agent?.runner) claimed.push(name);
      const patched = rollout('Ready', { agent: { reference: {} } }, status);
      return { ...patched, metadata: metadata(name, { resourceVersion: String(++version) }) };
    },
  };
  const lines: object[] = [];
  const log = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  await new Runner(kube, {} as any, { namespaces: ['lab'] } as any, log).start();

  async function expectClaims(names: string[]) {
    await eventually(() => expect(episodes).toHaveLength(names.length));
    // Timers fire in order, so this outlasts the head start of any claim too many.
    await sleep(50);
    expect(claimed.toSorted()).toEqual(names);
  }
  await expectClaims(['a', 'b']);
  episodes[0]!();
  await expectClaims(['a', 'b', 'c']);
  expect(lines).toMatchObject([{ msg: 'Signed off', rollout: expect.stringMatching(/^lab\/[ab]$/) }]);
});
