// Baselines for tests, which then show only what differs.
import { environmentSpecSchema } from '../../operator/api/environment.ts';
import { rolloutSpecSchema } from '../../operator/api/rollout-spec.ts';
import type { Claim } from '../../operator/api/rollout.ts';
import { taskSpecSchema } from '../../operator/api/task.ts';

export const T0 = Date.parse('2027-01-01T00:00:00Z');
export const at = (seconds: number) => new Date(T0 + seconds * 1000).toISOString();

export function metadata(name: string, changes = {}) {
  return {
    name,
    namespace: 'lab',
    uid: `0000002a-${name}`,
    resourceVersion: '1',
    creationTimestamp: at(0),
    ...changes,
  };
}

export function environment(spec = {}) {
  const images = { env: 'env:1', sandbox: 'sandbox:1', prepared: true };
  return { metadata: metadata('verilog'), spec: environmentSpecSchema.parse({ images, ...spec }) };
}

export function task(spec = {}) {
  const basics = { environment: 'verilog', prompt: 'Count.', grader: { name: 'verilog' } };
  return { metadata: metadata('counter'), spec: taskSpecSchema.parse({ ...basics, ...spec }) };
}

export const claim: Claim = {
  podName: 'pod',
  podUID: metadata('pod').uid,
  podIP: '10.0.0.1',
  prompt: 'Count.',
  seed: 42,
  endpoints: { ssh: 'ssh://attempt.lab@gateway:2222' },
  networkPolicy: 'Enforced',
  provenance: { taskDigest: `sha256:${'0'.repeat(64)}`, environment: 'verilog', images: { env: 'env:1' } },
  readyAt: at(10),
  expiresAt: at(910),
  gradingTimeoutSeconds: 300,
};

export function rollout(phase: any, spec = {}, status = {}) {
  return {
    metadata: metadata('attempt'),
    spec: rolloutSpecSchema.parse({ task: 'counter', ...spec }),
    status: { ...(phase !== 'Pending' && claim), phase, ...status },
  };
}

export const KILLED = { terminated: { reason: 'OOMKilled', exitCode: 137 } };

export function pod({ meta = {}, status = {}, states = {} }: Record<string, object> = {}): any {
  const containerStatuses = ['grader', 'sandbox', 'env'].map((name) => ({
    name,
    image: `${name}:1`,
    state: states[name] ?? { running: {} },
  }));
  return {
    metadata: metadata('pod', meta),
    status: { phase: 'Running', podIP: '10.0.0.1', containerStatuses, ...status },
  };
}
