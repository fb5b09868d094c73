// The checks that only read.
import type { V1PersistentVolumeClaim, V1StorageClass } from '@kubernetes/client-node';
import manifest from '../../../package.json' with { type: 'json' };
import { KINDS } from '../../api/crds.ts';
import { hasStatus } from '../../api/http.ts';
import { API_VERSION, GROUP, type KubeObject, type Resource } from '../../api/meta.ts';
import { gatewayServiceFor, SIGNPOST } from '../../client/route.ts';
import { statusesOf, unschedulable } from '../../kube/pod-status.ts';
import { CONFIG_MAPS, PODS, type Pod } from '../../kube/resources.ts';
import { counted } from '../reports/phrases.ts';
import type { Session } from '../session.ts';
import { fail, note, ok, type Finding } from './finding.ts';

const OLDEST_MINOR = 30;
const COMPONENTS = ['controller', 'gateway', 'runner'];
const UPGRADE = 'Run `helm upgrade --install` again, and read the log of its install Job if that fails.';

const resource = <T>(apiVersion: string, plural: string): Resource<T> => ({ apiVersion, plural });
const CLAIMS = resource<V1PersistentVolumeClaim>('v1', 'persistentvolumeclaims');
const STORAGE_CLASSES = resource<V1StorageClass>('storage.k8s.io/v1', 'storageclasses');
const NODES = resource<KubeObject>('v1', 'nodes');
const OWN_REVIEWS = resource<{ status: { allowed: boolean } }>(
  'authorization.k8s.io/v1',
  'selfsubjectaccessreviews',
);
const POLICIES = ['validatingadmissionpolicies', 'validatingadmissionpolicybindings'].map((plural) =>
  resource<KubeObject>('admissionregistration.k8s.io/v1', plural),
);

const RIGHTS = [
  ...['create', 'watch', 'patch'].map((verb) => ({ verb, group: GROUP, resource: 'rollouts' })),
  ...['tasks', 'evals'].map((kind) => ({ verb: 'create', group: GROUP, resource: kind })),
  { verb: 'create', resource: 'serviceaccounts', subresource: 'token', name: 'rollyard-client' },
];

export async function version({ kube }: Session): Promise<Finding> {
  const { minor, gitVersion } = await kube.request<{ minor: string; gitVersion: string }>({
    path: '/version',
  });
  return Number.parseInt(minor, 10) >= OLDEST_MINOR
    ? ok(gitVersion)
    : fail(
        `${gitVersion} is too old.`,
        `Upgrade to 1.${OLDEST_MINOR} or newer, which has the admission policies that confine sidecars.`,
      );
}

export async function crds({ kube }: Session): Promise<Finding> {
  const served = await kube
    .request<{ resources: { name: string }[] }>({ path: `/apis/${API_VERSION}` })
    .catch((error: unknown) => {
      if (hasStatus(error, 404)) return { resources: [] };
      throw error;
    });
  const missing = KINDS.filter(({ plural }) => !served.resources.some(({ name }) => name === plural)).map(
    ({ plural }) => `${plural}.${GROUP}`,
  );
  return missing.length === 0 ? ok('All four are served.') : fail(`Missing: ${missing.join(', ')}.`, UPGRADE);
}

export async function installedVersion({ kube, namespace }: Session): Promise<string | undefined> {
  return (await kube.get(CONFIG_MAPS, { namespace, name: SIGNPOST }))?.data?.version;
}

function podsOf({ kube }: Session, component: string, namespace?: string): Promise<{ items: Pod[] }> {
  const labelSelector = `app.kubernetes.io/name=rollyard,app.kubernetes.io/component=${component}`;
  return kube.list(PODS, { namespace, labelSelector });
}

/** Why one of the chart's pods is not doing its work. */
function troubleOf(pod: Pod): { cause: string; fix: string } {
  const { state } = statusesOf(pod)[0] ?? {};
  const { reason = 'NotReady', message = '' } =
    state?.waiting ?? state?.terminated ?? unschedulable(pod) ?? {};
  const { namespace, name } = pod.metadata;
  return {
    cause: `${reason}: ${message}`,
    fix: reason.includes('Image')
      ? "Check the chart's `images`, and its `images.pullSecrets`."
      : `See \`kubectl -n ${namespace} describe pod ${name}\`, and its log.`,
  };
}

/** Helm removes the chart's first Job once it has succeeded, and until then makes nothing else. */
async function unfinishedInstall(session: Session): Promise<Pod | undefined> {
  try {
    return (await podsOf(session, 'install')).items.find(({ status }) => status?.phase !== 'Succeeded');
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}

export async function release(session: Session): Promise<Finding> {
  const { namespace } = session;
  const installed = await installedVersion(session);
  if (!installed) {
    const absence = `No release serves namespace "${namespace}".`;
    const job = await unfinishedInstall(session);
    if (!job) return fail(absence, "Choose another with -n, or add it to the chart's `namespaces`.");
    const { cause, fix } = troubleOf(job);
    return fail(
      `${absence} An install in "${job.metadata.namespace}" has not finished. ${cause}`,
      `${fix} Then run \`helm upgrade --install\` again. If that install is not yours, choose another namespace with -n.`,
    );
  }
  return installed === manifest.version
    ? ok(`${installed} serves namespace "${namespace}".`)
    : note(
        `The cluster has ${installed}, and this CLI is ${manifest.version}.`,
        'Upgrade the older of the two.',
      );
}

export async function rights({ kube, namespace }: Session): Promise<Finding> {
  const lacking: string[] = [];
  for (const right of RIGHTS) {
    const { status } = await kube.create(OWN_REVIEWS, undefined, {
      spec: { resourceAttributes: { namespace, ...right } },
    });
    if (!status.allowed)
      lacking.push(`${right.verb} ${right.resource}${'subresource' in right ? `/${right.subresource}` : ''}`);
  }
  return lacking.length === 0
    ? ok('You may run Rollouts and Evals.')
    : fail(`You may not ${lacking.join(', ')}.`, "Ask an administrator to add you to the chart's `users`.");
}

export async function admission({ kube, namespace }: Session): Promise<Finding> {
  const gateway = await gatewayServiceFor(kube, namespace);
  const name = `${gateway.name.replace(/-gateway$/, '')}.${gateway.namespace}`;
  const found = await Promise.all(POLICIES.map((kind) => kube.get(kind, { name })));
  return found.every(Boolean)
    ? ok('Each sidecar can write only its own result.')
    : fail(`The ValidatingAdmissionPolicy ${name}, or its binding, is missing.`, UPGRADE);
}

export async function services(session: Session): Promise<Finding> {
  const home = (await gatewayServiceFor(session.kube, session.namespace)).namespace;
  for (const component of COMPONENTS) {
    const { items: pods } = await podsOf(session, component, home);
    if (pods.some((pod) => !pod.metadata.deletionTimestamp && statusesOf(pod)[0]?.ready)) continue;
    const [pod] = pods;
    if (!pod) return fail(`The ${component} has no pod.`, `See \`kubectl -n ${home} describe deployments\`.`);
    const { cause, fix } = troubleOf(pod);
    return fail(`The ${component} is not running. ${cause}`, fix);
  }
  return ok('The controller, gateway and runner are ready.');
}

export async function storage({ kube, namespace }: Session): Promise<Finding> {
  const gateway = await gatewayServiceFor(kube, namespace);
  const claim = await kube.get(CLAIMS, { ...gateway, name: gateway.name.replace(/gateway$/, 'store') });
  if (!claim) return ok('The store needs no volume.');
  const className = claim.spec?.storageClassName;
  if (claim.status?.phase === 'Bound') return ok(`${claim.status.capacity?.storage} of class ${className}.`);
  const classes = (await kube.list(STORAGE_CLASSES, {})).items.map(({ metadata }) => metadata?.name);
  return classes.includes(className)
    ? fail(
        `The store's volume has not been made by class ${className}.`,
        `See \`kubectl -n ${gateway.namespace} describe pvc\`.`,
      )
    : fail(
        className ? `There is no StorageClass "${className}".` : 'The cluster has no default StorageClass.',
        `Delete the unbound claim, and set the chart's \`store.storageClassName\` (there are: ${classes.join(', ') || 'none'}) or \`store.s3\`.`,
      );
}

export async function processLimit({ kube }: Session): Promise<Finding> {
  const unlimited: string[] = [];
  for (const { metadata } of (await kube.list(NODES, {})).items) {
    const { kubeletconfig } = await kube.request<{ kubeletconfig: { podPidsLimit?: number } }>({
      path: `/api/v1/nodes/${metadata.name}/proxy/configz`,
    });
    if ((kubeletconfig.podPidsLimit ?? -1) <= 0) unlimited.push(metadata.name);
  }
  return unlimited.length === 0
    ? ok('Every kubelet has a podPidsLimit.')
    : fail(
        `A fork bomb could take down ${counted(unlimited.length, 'node')}, such as ${unlimited[0]}.`,
        "Set `podPidsLimit: 1024` in their kubelets' configuration.",
      );
}
