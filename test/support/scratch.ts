import { afterAll, beforeAll } from '@jest/globals';
import { NAMESPACES } from '../../operator/kube/resources.ts';
import { kube } from './site.ts';

/** A namespace that no controller serves, so that only the API server acts on what a test puts there. */
export function scratchNamespace(prefix: string) {
  const name = `${prefix}-${Date.now().toString(36)}`;
  let namespace;
  beforeAll(async () => void (namespace = await kube.create(NAMESPACES, undefined, { metadata: { name } })));
  afterAll(() => kube.delete(NAMESPACES, namespace));
  return name;
}
