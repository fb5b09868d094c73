import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import type { Provider } from '../cluster/provider.ts';
import { loadedImages } from '../images/build.ts';
import { ROOT } from '../lib/paths.ts';
import { step } from '../lib/progress.ts';
import { run, succeeds, type Command } from '../lib/run.ts';
import { allFinished, waitUntil } from '../lib/wait.ts';
import { buildImage, hasImage, pushImage } from './buildah.ts';
import { writeConfig } from './config.ts';
import { writeCredentials } from './credentials.ts';
import { LOGS } from './layout.ts';
import { loadAsIfPulled, loadImage } from './load.ts';
import { findInit, INIT_LOG, inNode, startNode, stopNode } from './node.ts';
import { installNodeTools, installSystemPackages } from './prerequisites.ts';
import {
  COREDNS_IMAGE,
  DEBIAN_IMAGE,
  ensureStandIn,
  EXAMPLE_IMAGES,
  PAUSE_IMAGE,
  standInVersion,
} from './stand-ins.ts';

const SYSTEM_IMAGES = [PAUSE_IMAGE, COREDNS_IMAGE];
const API_READY = ['kubectl', 'get', '--raw=/readyz', '--request-timeout=10s'];
/** DNS is a pod that calls the API server through a Service, so it is ready only once the whole node works. */
const DNS_READY = [
  'kubectl',
  '-n',
  'kube-system',
  'wait',
  'pods',
  '-l',
  'k8s-app=kube-dns',
  '--for=condition=Ready',
  '--timeout=0',
];

/** Upstream Kubernetes as plain processes, for root on Debian where there is no Docker engine. */
export const native: Provider = {
  async up() {
    await installSystemPackages();
    await allFinished([bringUp(), ensureStandIn(DEBIAN_IMAGE)]);
  },
  stop: stopNode,
  down: stopNode,
  inNode,

  async supplyExampleImages() {
    const loaded = [...(await loadedImages(native))];
    for (const name of EXAMPLE_IMAGES) {
      if (loaded.some((reference) => reference.endsWith(`/${name}`))) continue;
      await ensureStandIn(name);
      await loadAsIfPulled(name);
    }
  },
  baseImageVersion: async (name) => standInVersion(name),

  async build(build) {
    await installSystemPackages();
    if (await hasImage(build.reference)) return;
    for (const base of build.baseImages) await ensureStandIn(base);
    await step(`Building ${build.reference}`, () => buildImage(build, ROOT));
  },
  load: loadImage,
  push: pushImage,
};

async function bringUp(): Promise<void> {
  await installNodeTools();
  if ((await findInit()) !== undefined) return furnish();
  for (const image of SYSTEM_IMAGES) await ensureStandIn(image);
  await step('Starting Kubernetes', async () => {
    await start();
    await furnish();
  });
}

async function start(): Promise<void> {
  const hostPort = await getPort({ host: '127.0.0.1' });
  await writeCredentials(hostPort);
  await writeConfig();
  await startNode(hostPort);
  await waitForNode('the API server is ready', API_READY);
  // The pods of an earlier start died with it, but would go on claiming to be ready for a while.
  await run(['kubectl', 'delete', 'pods', '--all', '--all-namespaces', '--force', '--wait=false']);
}

/** Safe to repeat, so it also completes a start that was interrupted. */
async function furnish(): Promise<void> {
  await waitForNode('the API server is ready', API_READY);
  const loaded = await loadedImages(native);
  for (const image of SYSTEM_IMAGES) if (!loaded.has(image)) await loadImage(image);
  await run(['kubectl', 'apply', '--server-side', '--filename', join(import.meta.dirname, 'add-ons.yaml')]);
  await waitForNode('DNS is ready', DNS_READY);
}

function waitForNode(what: string, check: Command): Promise<void> {
  return waitUntil(`${what} (see the logs in ${LOGS})`, async () => {
    if ((await findInit()) === undefined)
      throw new Error(`The node stopped:\n${await readFile(INIT_LOG, 'utf8')}`);
    return succeeds(check);
  });
}
