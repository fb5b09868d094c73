// Moves an image from buildah's store into the node, sending only the layers that the node lacks.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CTR } from '../cluster/provider.ts';
import { STATE } from '../lib/paths.ts';
import { run } from '../lib/run.ts';
import { buildah, exportToLayout } from './buildah.ts';
import { inNode } from './node.ts';

/** An OCI layout, kept between builds so that each layer is exported once. */
const LAYOUT = join(STATE, 'oci');

interface Descriptor {
  digest: string;
}

export async function loadImage(reference: string): Promise<void> {
  const blobs = await exportImage(reference);
  const present = new Set((await run(await inNode([...CTR, 'content', 'list', '--quiet']))).split('\n'));
  const files = ['oci-layout', 'index.json', ...blobs.filter((digest) => !present.has(digest)).map(blobPath)];
  const pipeline = `tar --create --directory "$@" | ${CTR.join(' ')} images import -`;
  await run(await inNode(['sh', '-c', pipeline, 'load', LAYOUT, ...files]));
}

/** Docker's format gives a short name, such as busybox:1.37, the long one that the kubelet looks for. */
export async function loadAsIfPulled(name: string): Promise<void> {
  const file = join(STATE, 'image.tar');
  await rm(file, { force: true });
  await buildah('push', '--quiet', name, `docker-archive:${file}:${name}`);
  await run(await inNode([...CTR, 'images', 'import', file]));
  await rm(file);
}

/** Makes the image the only one in the layout's index, and returns the digests of all its parts. */
async function exportImage(reference: string): Promise<string[]> {
  await rm(join(LAYOUT, 'index.json'), { force: true });
  await exportToLayout(reference, LAYOUT);
  const {
    manifests: [manifest],
  } = await readJson<{ manifests: [Descriptor] }>('index.json');
  const { config, layers } = await readJson<{ config: Descriptor; layers: Descriptor[] }>(
    blobPath(manifest.digest),
  );
  return [manifest, config, ...layers].map(({ digest }) => digest);
}

function blobPath(digest: string): string {
  return join('blobs', ...digest.split(':'));
}

async function readJson<T>(path: string): Promise<T> {
  return JSON.parse(await readFile(join(LAYOUT, path), 'utf8')) as T;
}
