// Resources as release 0.1.0 stored them. The CRDs of every later release must take them, and drop no field.
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { EVALS } from '../../operator/api/eval.ts';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { TASKS } from '../../operator/api/task.ts';
import { scratchNamespace } from '../support/scratch.ts';
import { kube } from '../support/site.ts';

const namespace = scratchNamespace('formats');

test.each<[string, any]>([
  ['environment', ENVIRONMENTS],
  ['task', TASKS],
  ['rollout', ROLLOUTS],
  ['eval', EVALS],
])('a stored %s is kept whole', async (kind, resource) => {
  const { metadata, ...stored } = parse(
    readFileSync(`test/fixtures/formats/v1/resources/${kind}.yaml`, 'utf8'),
  );
  const name = { namespace, name: metadata.name };
  // A Rollout is submitted only once it has started.
  const spec = {
    ...stored.spec,
    submit: undefined,
    answer: kind === 'task' ? stored.spec.answer : undefined,
  };
  await kube.create(resource, namespace, { ...stored, spec, metadata: name });
  if (stored.status) await kube.patch(resource, name, { status: stored.status }, 'status');
  await kube.patch(resource, name, { spec: stored.spec });
  expect(await kube.get(resource, name)).toMatchObject(stored);
});
