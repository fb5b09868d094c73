// The containers of a Rollout's pod, and what each can see.
import { basename } from 'node:path/posix';
import type { V1Container } from '@kubernetes/client-node';
import type { Resources, Service } from '../../api/container.ts';
import type { EnvironmentSpec } from '../../api/environment.ts';
import { MOUNTS, SIDECAR_PORT, type SidecarSettings } from '../../api/sidecar.ts';
import { container, fromField, type Plan } from './confinement.ts';
import { runsScripts, servicesOf, type Variant } from './variant.ts';

/** What every pod needs to know about this installation. */
export interface Installation {
  graderImage: string;
  pullSecrets?: string[];
  publicKey: string;
  gatewayHost: string;
}

/** Code under test runs as the agent did. Services count up from theirs. */
const USERS = { env: 1000, arena: 1000, grader: 1001, sandbox: 1002, services: 1010 };

/** Where env-images/kit expects to be. */
const KIT = '/opt/rollyard';
/** A pod's containers share these, and root can write to them. */
const NAME_FILES = ['/etc/hosts', '/etc/resolv.conf'];

export function containersOf(
  spec: EnvironmentSpec,
  installation: Installation,
  variant?: Variant,
): { containers: V1Container[]; initContainers: V1Container[] } {
  const { images, resources } = spec;
  const image = variant?.image ?? images.env;
  const services = servicesOf(spec, variant);
  const sandbox = variant?.script || runsScripts(spec) ? 'script' : images.sandbox ? 'program' : undefined;

  const env: Plan = {
    name: 'env',
    image,
    user: USERS.env,
    resources: resources.env,
    writable: spec.writableRoot,
    writes: { 'env-pipes': MOUNTS.env, workspace: '/workspace', 'env-tmp': '/tmp', 'env-shm': '/dev/shm' },
  };
  const needsKit = !images.prepared || image !== images.env || spec.runAsRoot;
  const plans = [
    // The sidecar goes first, since its network check takes longest.
    sidecar(spec, installation, sandbox, services),
    ...(sandbox === 'program' ? [sandboxOf(spec, images.sandbox)] : []),
    ...(sandbox === 'script' ? scriptRooms(spec, variant?.script?.image ?? image) : []),
    ...services.map(service),
    needsKit ? withKit(env, spec) : env,
  ];
  const copyKit: Plan = {
    name: 'kit',
    image: installation.graderImage,
    command: [
      'cp',
      '-a',
      '-t',
      '/mnt',
      ...['bash', 'bin', 'lib', 'share'].map((part) => `/kit/${part}`),
      ...NAME_FILES,
    ],
    user: USERS.grader,
    resources: resources.grader,
    writes: { kit: '/mnt' },
  };
  return {
    containers: plans.map((plan) => container(plan, spec)),
    initContainers: plans.some(({ reads }) => reads?.kit) ? [container(copyKit, spec)] : [],
  };
}

function sidecar(
  { capabilities, replay, network, resources }: EnvironmentSpec,
  { graderImage, publicKey, gatewayHost }: Installation,
  sandbox: SidecarSettings['sandbox'],
  services: Service[],
): Plan {
  const settings: SidecarSettings = {
    publicKey,
    gatewayHost,
    capabilities,
    sandbox,
    services: services.map(({ name, port, readyPath }) => ({ name, port, readyPath })),
    replay,
    allowUnenforced: network.allowUnenforced,
  };
  return {
    name: 'grader',
    image: graderImage,
    user: USERS.grader,
    resources: resources.grader,
    writes: {
      'env-pipes': MOUNTS.env,
      ...(sandbox && { 'sandbox-pipes': MOUNTS.sandbox }),
      ...(sandbox === 'script' && {
        'arena-pipes': MOUNTS.arena,
        check: MOUNTS.check,
        submission: MOUNTS.submission,
      }),
      token: MOUNTS.token,
    },
    ports: [{ name: 'sidecar', containerPort: SIDECAR_PORT }],
    terminationMessagePolicy: 'FallbackToLogsOnError',
    env: [
      { name: 'ROLLYARD_SIDECAR', value: JSON.stringify(settings) },
      fromField('POD_UID', 'metadata.uid'),
      fromField('POD_IP', 'status.podIP'),
    ],
  };
}

function sandboxOf({ resources }: EnvironmentSpec, image: string | undefined): Plan {
  return {
    name: 'sandbox',
    image,
    user: USERS.sandbox,
    resources: resources.sandbox,
    writes: { 'sandbox-pipes': MOUNTS.sandbox, 'sandbox-tmp': '/tmp', 'sandbox-shm': '/dev/shm' },
  };
}

/** The check script runs in one container, and the code that it tests in another, which can write to nothing of the first's. */
function scriptRooms(spec: EnvironmentSpec, image: string): Plan[] {
  const calls = '/run/rollyard/calls';
  const plain = sandboxOf(spec, image);
  const sandbox: Plan = {
    ...plain,
    writes: { ...plain.writes, calls },
    reads: { check: MOUNTS.check, submission: MOUNTS.submission },
    volumeMounts: (spec.runAsRoot ? NAME_FILES : []).map((mountPath) => ({
      name: 'kit',
      mountPath,
      subPath: basename(mountPath),
      readOnly: true,
    })),
  };
  const arena: Plan = {
    name: 'arena',
    image,
    user: USERS.arena,
    resources: spec.resources.arena ?? withoutDevices(spec.resources.env),
    writes: {
      'arena-pipes': MOUNTS.arena,
      'arena-workspace': '/workspace',
      'arena-tmp': '/tmp',
      'arena-shm': '/dev/shm',
    },
    reads: { calls, submission: MOUNTS.submission },
  };
  return [sandbox, arena].map((plan) => withKit(plan, spec));
}

function withoutDevices({ requests = {}, limits = {} }: Resources): Resources {
  const basic = (quantities: object): Resources['limits'] =>
    Object.fromEntries(Object.entries(quantities).filter(([name]) => name === 'cpu' || name === 'memory'));
  return { requests: basic(requests), limits: basic(limits) };
}

/** Runs a user's image under the kit's programs, in place of its own entry point. */
function withKit(plan: Plan, { runAsRoot, writableRoot }: EnvironmentSpec): Plan {
  return {
    ...plan,
    command: [`${KIT}/bash`, '-p', `${KIT}/share/start.sh`, plan.name],
    workingDir: '/',
    user: runAsRoot ? 0 : plan.user,
    writable: writableRoot,
    writes: { ...plan.writes, ...(runAsRoot && plan.name === 'env' && { 'env-sshd': '/run/sshd' }) },
    reads: { ...plan.reads, kit: KIT },
  };
}

function service({ name, image, command, args, env, resources, runAsUser }: Service, index: number): Plan {
  return {
    name: `service-${name}`,
    image,
    command,
    args,
    env,
    user: runAsUser ?? USERS.services + index,
    resources,
    writable: true,
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}
