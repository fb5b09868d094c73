import type { Pod } from '../../kube/resources.ts';
import type { Heard } from '../sidecars.ts';

/** Starting a pod takes the node's CPU from running rollouts, so refilling is the slower of the two. */
const MAX_STARTING = { forWaiting: 64, forRefill: 4 };
/** A pool that has many pods has many nodes to start more on. */
const PODS_PER_START = 25;
const MAX_CREATIONS_AT_ONCE = 64;
/** A sidecar that is silent for this long has probably lost its node, which Kubernetes takes minutes to act on. */
const SILENCE_MS = 30_000;

/** A pod that no Rollout has. */
export interface Spare {
  pod: Pod;
  sidecar: Heard | undefined;
  /** Made from an earlier version of its Environment. */
  outdated: boolean;
}

export interface Observed {
  min: number;
  max: number;
  recentClaims: number;
  /** All that its Environment has, claimed or not. */
  pods?: number;
  /** Pending Rollouts without a pod. */
  waiting: number;
  /** Oldest first, and including every creation that has been answered. */
  spares: readonly Spare[];
  /** Spares that have broken, and are yet to be deleted. */
  broken?: readonly Spare[];
  /** Set while the last attempt at a pod has failed. */
  setback: 'pausing' | 'retrying' | undefined;
  /** Others in the namespace are short of room, so the pool keeps no pod that nobody waits for. */
  isCrowded?: boolean;
  /** The next pod that the quota allows is another pool's. */
  isOutranked?: boolean;
}

interface Plan {
  create: number;
  retire: Spare[];
}

export function isWarm({ sidecar, outdated }: Spare): boolean {
  return !outdated && sidecar?.phase === 'warm';
}

function isLost({ sidecar }: Spare, nowMs: number): boolean {
  return sidecar?.phase === 'unreachable' && nowMs - sidecar.sinceMs >= SILENCE_MS;
}

export function decide(observed: Observed, nowMs: number): Plan {
  const {
    min,
    max,
    recentClaims,
    pods = 0,
    waiting,
    spares,
    broken = [],
    setback,
    isCrowded,
    isOutranked,
  } = observed;
  const wanted = waiting + (isCrowded ? 0 : Math.min(Math.max(recentClaims, min), max));
  const warm = spares.filter(isWarm);
  const notWarm = spares.filter((spare) => !spare.outdated && !isWarm(spare));
  const starting = notWarm.filter((spare) => !isLost(spare, nowMs));

  const unserved = Math.max(waiting - warm.length, 0);
  // Pods that are stuck or broken must not make room for more of their kind. Lost ones do, up to one full pool of them.
  const stalled = [...notWarm, ...broken];
  const lost = stalled.filter((spare) => isLost(spare, nowMs));
  const unready = stalled.length - Math.min(lost.length, waiting + max);
  const share = Math.floor((pods - unready) / PODS_PER_START);
  const pace = Math.max(Math.min(unserved, MAX_STARTING.forWaiting), MAX_STARTING.forRefill, share) - unready;
  const most = isOutranked || setback === 'pausing' ? 0 : setback === 'retrying' ? 1 : MAX_CREATIONS_AT_ONCE;
  const allowance = Math.min(pace, most);

  const surplus = [...spares.filter(({ outdated }) => outdated), ...[...warm, ...starting].slice(wanted)];

  return {
    create: Math.max(Math.min(wanted - warm.length - unready, allowance), 0),
    // A silent sidecar cannot agree. Its pod's reconciler keeps trying it, and in the end gives it up.
    retire: surplus.filter(({ sidecar }) => sidecar?.phase !== 'unreachable'),
  };
}
