// What the services and a pod's sidecar say to each other. Each message is signed over the pod's UID.
import type { Args } from './args.ts';
import type { Service } from './container.ts';
import type { Capability } from './environment.ts';
import type { FaultReason } from './result.ts';
import type { Claim, RolloutSpec } from './rollout.ts';
import type { TaskSpec } from './task.ts';

export const SIDECAR_PORT = 7070;
export const ORDERS_PATH = '/orders';
/** A sidecar that is still busy answers an order after this long, with how far it has got. */
export const PATIENCE_MS = 5_000;

/**
 * How a sidecar exits on SIGTERM. It must not be 0: the kubelet reports an evicted pod whose
 * containers all exit 0 as Succeeded, with no trace of the eviction.
 */
export const STOPPED_EXIT_CODE = 143;

/** How long a sidecar waits, after the clock has run out, for a submit that vouches for the episode. */
export const SIGN_OFF_MS = 30_000;

export const MOUNTS = {
  env: '/run/rollyard/env',
  sandbox: '/run/rollyard/sandbox',
  arena: '/run/rollyard/arena',
  token: '/run/rollyard/token',
  /** The sidecar writes to these two, and a check script reads them. */
  check: '/check',
  submission: '/submission',
};

export const SANDBOX_SOCKET = `${MOUNTS.sandbox}/socket`;

/** All that a pod knows before its assignment. It comes as JSON in `ROLLYARD_SIDECAR`. */
export interface SidecarSettings {
  publicKey: string;
  gatewayHost: string;
  capabilities: Capability[];
  /** A built-in grader's program, or a check script with an arena beside it. */
  sandbox?: 'program' | 'script';
  services: Pick<Service, 'name' | 'port' | 'readyPath'>[];
  replay: boolean;
  allowUnenforced: boolean;
}

export interface Claimant {
  name: string;
  uid: string;
}

export interface Assignment
  extends Pick<TaskSpec, 'visible' | 'hidden' | 'grader'>, Pick<RolloutSpec, 'judge' | 'regrade'> {
  rollout: Claimant & { namespace: string; createdAt: string };
  task: { name: string; digest: string };
  args: Args;
  seed: number;
  prompt: string;
  timeoutSeconds: number;
  gradingTimeoutSeconds: number;
  /**
   * What the end of the clock means. A scripted agent always submits in time, unless its runner is lost.
   * Only a model's runner, or a container's controller, knows whether the agent had its time.
   */
  onExpiry: 'grade' | 'fail' | 'awaitSignOff';
  /** The agent does nothing, so it cannot be blamed for a check script that fails. */
  isUntouched: boolean;
  grant: string;
}

export type ContainerName = 'grader' | 'env' | 'sandbox' | 'arena' | `service-${string}`;

export interface Death {
  container: Exclude<ContainerName, 'grader'>;
  /** As the kubelet tells it, such as "OOMKilled, exit code 137". */
  cause: string;
}

export type Order =
  | { kind: 'report' | 'retire' }
  | { kind: 'submit'; answer?: string }
  | { kind: 'assign'; assignment: Assignment }
  /** Only the controller can see that a container died by itself, in a pod that nobody disturbed. */
  | { kind: 'death'; death: Death };

export interface Ticket {
  kind: 'tunnel';
  capability: Capability;
  /** For rfb: the caller sees the screen, and its input is dropped. */
  viewOnly?: boolean;
}

/** The answer to every order. */
export type SidecarState =
  | { phase: 'starting'; waitingFor: string }
  /** The pod reached a port that its NetworkPolicy forbids. */
  | { phase: 'exposed' }
  | { phase: 'warm' }
  | { phase: 'staging'; rollout: Claimant }
  | {
      phase: 'staged';
      rollout: Claimant;
      taskDigest: string;
      networkPolicy: Claim['networkPolicy'];
      judge?: string;
    }
  /** The agent's time is over. If the Rollout is still Pending, the claim was interrupted for too long. */
  | { phase: 'ended'; rollout: Claimant }
  /** The Task cannot be staged or graded, in this pod or any other. */
  | { phase: 'refused'; rollout: Claimant; reason: FaultReason; message: string }
  | { phase: 'retired' };

export function claimantIn(state: { phase: string; rollout?: Claimant } | undefined): Claimant | undefined {
  return state?.rollout;
}

/** Where `env` serves each capability, on loopback. */
export const LOOPBACK_PORTS: Record<Capability, number> = { ssh: 2222, cdp: 9222, rfb: 5900 };
