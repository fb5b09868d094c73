// ROLLYARD_HISTORIES=FIRST-LAST runs other seeds, such as the one that failed.
import { expect, test } from '@jest/globals';
import { runHistory } from './history.ts';

const [FIRST = 1, LAST = FIRST] = (process.env.ROLLYARD_HISTORIES ?? '1-2000').split('-').map(Number);

test('the promises hold in every history', async () => {
  const broken: string[] = [];
  const reasons = new Set<string>();
  for (let seed = FIRST; seed <= LAST; seed++) {
    const promises = await runHistory(seed);
    if (promises.broken.length > 0) broken.push(`${seed}: ${promises.broken[0]}`);
    for (const reason of promises.reasons) reasons.add(reason);
  }
  expect(broken).toEqual([]);
  expect([...reasons].sort()).toEqual([
    'Cancelled',
    'EnvironmentDied',
    'NoVerdict',
    'PodLost',
    'SidecarLost',
    'Submitted',
  ]);
}, 3_600_000);
