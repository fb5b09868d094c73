// The chart's hook. Helm neither upgrades CRDs nor installs one beside its instances, and a key made
// in a template would change with every render.
import pRetry from 'p-retry';
import * as z from 'zod';
import { crdOf, KINDS } from '../api/crds.ts';
import { ENVIRONMENTS } from '../api/environment.ts';
import { hasStatus } from '../api/http.ts';
import { API_VERSION } from '../api/meta.ts';
import type { Settings } from '../api/settings.ts';
import type { Kube } from '../kube/client.ts';
import { CRDS, NAMESPACES, SECRETS } from '../kube/resources.ts';
import { applyBuiltInTask } from '../tasks/apply.ts';
import { readTaskFolders } from '../tasks/folder.ts';
import { taskManifest } from '../tasks/manifest.ts';
import { keysFor, type Keys } from './keys.ts';
import type { Service } from './service.ts';

const TASKS_FOLDER = '/opt/rollyard/tasks';

const builtInsSchema = z.object({ environments: z.record(z.string(), z.unknown()), tasks: z.boolean() });
const keysSchema = z.object({ generation: z.int(), replacement: z.string() });

export const run: Service = async (kube, settings, log) => {
  const builtIns = builtInsSchema.parse(JSON.parse(process.env.ROLLYARD_BUILT_INS ?? '{}'));
  const folders = builtIns.tasks ? readTaskFolders(TASKS_FOLDER) : [];

  await Promise.all(KINDS.map((kind) => kube.apply(CRDS, crdOf(kind))));
  await ensureKeys(kube, settings, keysSchema.parse(JSON.parse(process.env.ROLLYARD_KEYS ?? '{}')));

  for (const namespace of settings.namespaces) {
    await unlessPresent(kube.create(NAMESPACES, undefined, { metadata: { name: namespace } }));
    for (const [name, spec] of Object.entries(builtIns.environments)) {
      const manifest = { apiVersion: API_VERSION, kind: 'Environment', metadata: { name, namespace }, spec };
      await onceServed(() => kube.apply(ENVIRONMENTS, manifest));
    }
    for (const folder of folders) {
      // The store does not run yet.
      const manifest = await taskManifest(folder, namespace);
      await onceServed(() => applyBuiltInTask(kube, manifest));
    }
    log.info(
      { namespace, environments: Object.keys(builtIns.environments), tasks: folders.length },
      'Prepared',
    );
  }
};

async function ensureKeys(
  kube: Kube,
  { name, namespace, labels }: Settings,
  { generation, replacement }: z.infer<typeof keysSchema>,
): Promise<void> {
  const metadata = { name: `${name}-keys`, namespace, labels };
  const former = await kube.get(SECRETS, metadata);
  const decoded = Object.entries(former?.data ?? {}).map(([key, value]) => [key, atob(value)]);
  const stringData = keysFor(generation, former && (Object.fromEntries(decoded) as Keys), replacement);
  await (former
    ? kube.patch(SECRETS, metadata, { stringData })
    : kube.create(SECRETS, namespace, { metadata, stringData }));
}

async function unlessPresent(creation: Promise<unknown>): Promise<void> {
  await creation.catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
}

/** The API server takes a moment to start serving a new or changed CRD. */
async function onceServed(write: () => Promise<unknown>): Promise<void> {
  await pRetry(write, { retries: 8, minTimeout: 100, maxTimeout: 2_000 });
}
