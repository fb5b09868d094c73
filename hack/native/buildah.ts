// Builds images without a Docker engine, in a store of this clone's own.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { buildFlags, type Build } from '../cluster/provider.ts';
import { STATE } from '../lib/paths.ts';
import { run, type Command } from '../lib/run.ts';

const HOME = join(STATE, 'buildah');
const TRUST_STORE = '/etc/ssl/certs/ca-certificates.crt';

/**
 * Some of buildah's paths cannot be configured, so this clone's folder is mounted over them. In a mount
 * namespace of its own, even a killed build leaves no mount behind.
 */
const IN_PRIVATE_STORE = 'mount -o bind,X-mount.mkdir "$0" /var/lib/containers && TMPDIR=$0 exec "$@"';

export async function buildah(...words: Command): Promise<string> {
  await mkdir(HOME, { recursive: true });
  const store = [`--root=${HOME}/images`, `--runroot=${HOME}/run`, '--storage-driver=overlay'];
  return run(['unshare', '--mount', 'sh', '-c', IN_PRIVATE_STORE, HOME, 'buildah', ...store, ...words]);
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
