import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { PODS } from '../../operator/kube/resources.ts';
import { API_KEY, baseUrls } from './provider.ts';
import type { Release } from './release.ts';
import { kube, type Site } from './site.ts';

const NAME = 'mock-provider';
const PORT = 8000;

export const images = () => parse(readFileSync('.local/images.yaml', 'utf8')).images;

/** Runs the mock in a pod, and gives each provider's base URL. */
export async function startProvider(site: Site) {
  const source = `${readFileSync('test/support/provider.ts', 'utf8')}\nproviderServer().listen(${PORT});`;
  const container = {
    name: 'mock',
    image: images().services,
    command: ['node', '--input-type=module-typescript', '--eval', source],
    startupProbe: { tcpSocket: { port: PORT }, periodSeconds: 1, failureThreshold: 60 },
  };
  const spec = { terminationGracePeriodSeconds: 0, containers: [container] };
  await site.kubectl(['delete', 'pod', NAME, '--ignore-not-found']);
  await kube.create(PODS, site.namespace, { metadata: { name: NAME }, spec });
  await site.kubectl(['wait', '--for=condition=Ready', `pod/${NAME}`, '--timeout=2m']);
  const pod = await kube.get(PODS, { namespace: site.namespace, name: NAME });
  return baseUrls(`http://${pod!.status!.podIP}:${PORT}`);
}

export async function stopProvider(site: Site) {
  await site.kubectl(['delete', 'pod', NAME, '--ignore-not-found', '--wait=false']);
}

/** Installs a release whose judge is the mock. */
export async function installWithJudge(release: Release, model: string, values: any = {}) {
  await release.createNamespace();
  await release.kubectl(['create', 'secret', 'generic', 'judge', `--from-literal=apiKey=${API_KEY}`]);
  const { anthropic, openai } = await startProvider(release);
  const providers = {
    anthropic: { secretName: 'judge', baseUrl: anthropic },
    openai: { secretName: 'judge', baseUrl: openai },
    keyless: { secretName: 'absent', baseUrl: openai },
  };
  await release.install({ ...values, judge: { model, providers, ...values.judge } });
}
