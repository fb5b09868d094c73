// Runs in the node: backs each PersistentVolumeClaim with a folder.
// Any failure ends the process. The supervisor restarts it, and it lists everything again.
import { mkdir, rm } from 'node:fs/promises';
import { hasStatus } from '../../../operator/api/http.ts';
import type { KubeObject, Resource } from '../../../operator/api/meta.ts';
import { Cache } from '../../../operator/kube/cache.ts';
import { Kube } from '../../../operator/kube/client.ts';
import { folderOf, isAbandoned, needsVolume, volumeFor, type Claim, type Volume } from './plan.ts';

const CLAIMS: Resource<Claim> = { apiVersion: 'v1', plural: 'persistentvolumeclaims' };
const VOLUMES: Resource<Volume> = { apiVersion: 'v1', plural: 'persistentvolumes' };

const kube = Kube.load();

async function provision(claim: Claim): Promise<void> {
  if (!needsVolume(claim)) return;
  const volume = volumeFor(claim);
  await mkdir(folderOf(volume.metadata.name), { recursive: true });
  try {
    await kube.create(VOLUMES, undefined, volume);
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
  }
}

async function reclaim(volume: Volume): Promise<void> {
  if (!isAbandoned(volume)) return;
  await rm(folderOf(volume.metadata.name), { recursive: true, force: true });
  await kube.delete(VOLUMES, volume);
}

function onEach<T extends KubeObject>(
  resource: Resource<T>,
  handle: (object: T) => Promise<void>,
): Promise<void> {
  const cache = new Cache(kube, resource, [{}]);
  cache.onChange((object, change) => change === 'present' && void handle(object));
  return cache.start({ onError: console.error });
}

await Promise.all([onEach(CLAIMS, provision), onEach(VOLUMES, reclaim)]);
