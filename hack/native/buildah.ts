// Builds images without a Docker engine, in a store of this clone's own.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildFlags, type Build } from '../cluster/provider.ts';
import { needsTls } from '../images/registry.ts';
import { STATE } from '../lib/paths.ts';
import { run, type Command } from '../lib/run.ts';

const HOME = join(STATE, 'buildah');
const STORE = join(HOME, 'images');
const RUN_ROOT = join(HOME, 'run');
const TRUST_STORE = '/etc/ssl/certs/ca-certificates.crt';

/**
 * Some of buildah's paths cannot be configured, so this clone's folder is mounted over them. In a mount
 * namespace of its own, even a killed build leaves no mount behind.
 */
const IN_PRIVATE_STORE = 'mount -o bind,X-mount.mkdir "$0" /var/lib/containers && TMPDIR=$0 exec "$@"';

async function runInPrivateStore(command: Command): Promise<string> {
  await mkdir(HOME, { recursive: true });
  return run(['unshare', '--mount', 'sh', '-c', IN_PRIVATE_STORE, HOME, ...command]);
}

export function buildah(...words: Command): Promise<string> {
  return runInPrivateStore([
    'buildah',
    `--root=${STORE}`,
    `--runroot=${RUN_ROOT}`,
    '--storage-driver=overlay',
    ...words,
  ]);
}

export function hasImage(reference: string): Promise<boolean> {
  return buildah('inspect', '--type=image', reference).then(Boolean, () => false);
}

async function copyImage(reference: string, destination: string, flags: Command): Promise<void> {
  const source = `containers-storage:[overlay@${STORE}+${RUN_ROOT}]${reference}`;
  await runInPrivateStore(['skopeo', 'copy', '--quiet', ...flags, source, destination]);
}

/** Adds only the layers that the OCI layout lacks. `buildah push` would compress every layer anew. */
export function exportToLayout(reference: string, layout: string): Promise<void> {
  return copyImage(reference, `oci:${layout}:${reference}`, ['--dest-oci-accept-uncompressed-layers']);
}

export async function pushImage(reference: string, destination: string): Promise<string> {
  const digestFile = join(HOME, 'digest');
  const flags = [`--digestfile=${digestFile}`, `--dest-tls-verify=${needsTls(destination)}`];
  await copyImage(reference, `docker://${destination}`, flags);
  return readFile(digestFile, 'utf8');
}

export async function buildImage(build: Omit<Build, 'baseImages'>, context: string): Promise<void> {
  const options = ['--isolation=chroot', '--layers', '--pull-never', ...lendTrustStore()];
  await buildah('build', ...options, ...buildFlags(build), context);
}

/** Downloads during a build trust what the host trusts, such as a company's proxy. The image keeps none of it. */
function lendTrustStore(): Command {
  const hostStore = process.env.SSL_CERT_FILE ?? TRUST_STORE;
  return existsSync(hostStore) ? [`--volume=${hostStore}:${TRUST_STORE}:ro`] : [];
}
