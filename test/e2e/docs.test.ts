// The manual's examples, run as they stand.
import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from '@jest/globals';
import { attempt } from '../support/site.ts';

const blocksIn = (page: string, language: string) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, block]) => block!,
  );
const sh = (script: string, input?: string) => attempt('bash', ['-ec', script], { input });

afterAll(() => sh('kubectl delete --ignore-not-found ryro/try-counter rytask/inverter'));

test('a Rollout with kubectl alone', async () => {
  const { stdout } = await sh(blocksIn('docs/rollouts.md', 'sh')[0]!);
  expect(stdout).toMatch(/try-counter +simple-counter +Graded +1/);
});

test('a small Task with kubectl', async () => {
  const { stdout } = await sh(
    'kubectl apply -f -; rollyard validate inverter',
    blocksIn('docs/tasks.md', 'yaml')[0],
  );
  expect(stdout).toContain('inverter: reference 1, none 0');
});

test("the README's first Rollout", async () => {
  const { stdout } = await sh(`${blocksIn('README.md', 'sh')[1]}kubectl delete ryro $name`);
  expect(stdout).toContain('Graded (Submitted), reward 1');
});
