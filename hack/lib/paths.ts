import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const LOCAL = join(ROOT, '.local');
/** Everything that `make down` removes. */
export const STATE = join(LOCAL, 'cluster');
export const KUBECONFIG = join(STATE, 'kubeconfig');
/** Debian's registry server, for the test of `make push`. */
export const REGISTRY_SERVER = join(LOCAL, 'docker-registry');
/** A Helm values file naming the images that were last installed. */
export const IMAGE_VALUES = join(LOCAL, 'images.yaml');
