// A Task may need more of a pod than its Environment gives. Tasks that need the same share a pool.
import type { Service } from '../../api/container.ts';
import type { Environment, EnvironmentSpec } from '../../api/environment.ts';
import { keyOf, type ObjectName } from '../../api/meta.ts';
import { scriptOf } from '../../api/script.ts';
import type { Task } from '../../api/task.ts';
import { fingerprint } from '../fingerprint.ts';

export interface Variant {
  id: string;
  image?: string;
  services?: Service[];
  /** Set if the pod must run a check script, and the Environment's own would not, or not in this image. */
  script?: { image?: string };
}

/** An Environment with a user's image has no other way to grade, so its pods are ready for scripts. */
export function runsScripts({ images }: EnvironmentSpec): boolean {
  return !images.prepared && images.sandbox === undefined;
}

export function servicesOf(...owners: ({ services?: Service[] } | undefined)[]): Service[] {
  return owners.flatMap((owner) => owner?.services ?? []);
}

/** Every waiting Rollout asks, many times over. */
const known = new WeakMap<Task, { environment: Environment; variant: Variant | undefined }>();

/** Undefined if the Environment's own pods will do. */
export function variantOf(task: Task, environment: Environment): Variant | undefined {
  if (known.get(task)?.environment !== environment)
    known.set(task, { environment, variant: difference(task, environment) });
  return known.get(task)?.variant;
}

function difference({ spec }: Task, environment: Environment): Variant | undefined {
  const script = scriptOf(spec);
  const needs = {
    image: spec.image === environment.spec.images.env ? undefined : spec.image,
    services: spec.services?.length ? spec.services : undefined,
    script: script && (script.image || !runsScripts(environment.spec)) ? { image: script.image } : undefined,
  };
  return Object.values(needs).some((need) => need !== undefined)
    ? { id: fingerprint(needs), ...needs }
    : undefined;
}

/** It starts with the Environment's key, which `nameOf` finds in it. */
export function poolKey(environment: ObjectName, variantId?: string): string {
  return variantId === undefined ? keyOf(environment) : `${keyOf(environment)}/${variantId}`;
}

/** A variant follows demand alone. With an image for each Task, a spare pod would seldom be used. */
export function poolSizeOf(
  { spec: { warmPool } }: Environment,
  variant?: Variant,
): EnvironmentSpec['warmPool'] {
  return variant ? { min: 0, max: variant.image ? 0 : warmPool.max } : warmPool;
}
