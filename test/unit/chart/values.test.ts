// What the chart makes of the values that need other software, which the local cluster lacks.
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { LABELS } from '../../../operator/controllers/pod/facts.ts';

async function render(values: any) {
  const { stdout } = await execa('helm', ['template', 'r', 'charts/rollyard', '-n', 'home', '-f', '-'], {
    input: JSON.stringify({ ...values, images: { registry: 'registry.example/team', ...values.images } }),
  });
  return parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter(Boolean);
}
const OPTIONAL = [
  'Ingress',
  'ServiceMonitor',
  'PrometheusRule',
  'CiliumNetworkPolicy',
  'PodDisruptionBudget',
  'LoadBalancer',
];
const optionalIn = (objects: any[]) =>
  OPTIONAL.filter((kind) => objects.some((object) => [object.kind, object.spec?.type].includes(kind)));

test('by default, nothing is exposed and no other software is needed', async () => {
  expect(optionalIn(await render({}))).toEqual([]);
});

test("under Cilium, Rollouts' pods may reach the API server, and nothing more", async () => {
  const { spec } = (await render({ cilium: true })).find(({ kind }) => kind === 'CiliumNetworkPolicy');
  expect(spec.endpointSelector.matchExpressions).toEqual([{ key: LABELS.environment, operator: 'Exists' }]);
  expect(spec.egress).toMatchObject([{ toEntities: ['kube-apiserver'] }]);
});

test('each can be turned on, and only encrypted ports are exposed', async () => {
  const objects = await render({
    cilium: true,
    controller: { replicas: 2 },
    monitoring: { serviceMonitor: true, alerts: true, grafanaDashboard: true },
    gateway: {
      tlsSecretName: 'a',
      loadBalancer: { enabled: true },
      ingress: { enabled: true, host: 'example.com', tlsSecretName: 'b' },
    },
  });
  expect(optionalIn(objects)).toEqual(OPTIONAL);
  expect(
    objects.find(({ spec }) => spec?.type === 'LoadBalancer').spec.ports.map(({ name }) => name),
  ).toEqual(['https', 'ssh']);
  expect(JSON.parse(objects.find(({ data }) => data?.['rollyard.json']).data['rollyard.json']).title).toBe(
    'Rollyard',
  );
});

test.each<[object, string]>([
  [{ gateway: { replicas: 2 } }, 'store.s3.bucket'],
  [{ gateway: { loadBalancer: { enabled: true } } }, 'tlsSecretName'],
  [{ gateway: { ingress: { enabled: true, host: 'example.com' } } }, 'tlsSecretName'],
  [{ runner: { secrets: [] } }, 'secrets'],
])('%j is refused', async (values, words) => {
  await expect(render(values)).rejects.toThrow(new RegExp(`Error:[^]*${words}`));
});

test("beside the release's own keys, the runner can read only the Secrets that are listed", async () => {
  const roles = (await render({ namespaces: ['home', 'lab'] })).filter(
    ({ kind, metadata }) => kind === 'Role' && metadata.name.includes('runner'),
  );
  const names = roles.flatMap(({ metadata, rules }) =>
    rules
      .filter(({ resources }) => resources.includes('secrets'))
      .map((rule) => [metadata.namespace, rule.resourceNames]),
  );
  expect(Object.fromEntries(names)).toEqual({ home: ['agent-anthropic', 'agent-openai'], lab: undefined });
});

const DIGEST = `sha256:${'a'.repeat(64)}`;
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

test.each([
  [{}, `registry.example/team/services:${version}`],
  [{ registry: 'localhost:5000/' }, `localhost:5000/services:${version}`],
  [{ services: 'services:next' }, 'registry.example/team/services:next'],
  [{ services: `services@${DIGEST}` }, `registry.example/team/services@${DIGEST}`],
  [{ services: `other.example/s:1@${DIGEST}` }, `other.example/s:1@${DIGEST}`],
])('with the images %j, the services run %s', async (images, reference) => {
  const deployment = (await render({ images })).find(({ kind }) => kind === 'Deployment');
  expect(deployment.spec.template.spec.containers[0].image).toBe(reference);
});

test.each([
  [{ registry: '' }, /Set images.registry/],
  [{ registry: 'https://registry.example' }, /images\/registry/],
  [{ grader: 'grader@sha256:short' }, /images\/grader/],
])('refuses the images %j', async (images, message) => {
  await expect(render({ images })).rejects.toThrow(message);
});
