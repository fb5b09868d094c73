import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import type { Provider } from '../cluster/provider.ts';
import { ROOT } from '../lib/paths.ts';
import { step } from '../lib/progress.ts';
import { run, succeeds, type Command } from '../lib/run.ts';
import { waitUntil } from '../lib/wait.ts';
import { buildImage } from './buildah.ts';
import { writeConfig } from './config.ts';
import { writeCredentials } from './credentials.ts';
import { LOGS } from './layout.ts';
import { loadImage } from './load.ts';
import { findInit, INIT_LOG, inNode, startNode, stopNode } from './node.ts';
import { installPrerequisites } from './prerequisites.ts';
import { COREDNS_IMAGE, ensureStandIn, PAUSE_IMAGE, standInVersion } from './stand-ins.ts';

const SYSTEM_IMAGES = [PAUSE_IMAGE, COREDNS_IMAGE];
const API_READY = ['kubectl', 'get', '--raw=/readyz', '--request-timeout=10s'];
/** DNS is a pod behind a Service, so it works only once the whole node does. */
const DNS_READY = [
  'kubectl',
  '-n',
  'kube-system',
  'rollout',
  'status',
  'deployment/coredns',
  '--watch',
  '--timeout=1s',
];

/** Upstream Kubernetes as plain processes, for root on Debian where there is no Docker engine. */
export const native: Provider = {
  async up() {
    if ((await findInit()) !== undefined && (await succeeds(DNS_READY))) return;
    await stopNode();
    await installPrerequisites();
    for (const image of SYSTEM_IMAGES) await ensureStandIn(image);
    await step('Starting Kubernetes', start);
  },
  stop: stopNode,
  down: stopNode,
  inNode,
  baseImageVersion: async (name) => standInVersion(name),

  async buildAndLoad(build) {
    for (const base of build.baseImages) await ensureStandIn(base);
    await step(`Building ${build.reference}`, async () => {
      await buildImage(build, ROOT);
      await loadImage(build.reference);
    });
  },
};

async function start(): Promise<void> {
  const hostPort = await getPort({ host: '127.0.0.1' });
  await writeCredentials(hostPort);
  await writeConfig();
  await startNode(hostPort);
  await waitForNode('the API server is ready', API_READY);
  await run(['kubectl', 'apply', '--server-side', '--filename', join(import.meta.dirname, 'add-ons.yaml')]);
  for (const image of SYSTEM_IMAGES) await loadImage(image);
  await waitForNode('DNS is ready', DNS_READY);
}

function waitForNode(what: string, check: Command): Promise<void> {
  return waitUntil(`${what} (see the logs in ${LOGS})`, async () => {
    if ((await findInit()) === undefined)
      throw new Error(`The node stopped:\n${await readFile(INIT_LOG, 'utf8')}`);
    return succeeds(check);
  });
}
