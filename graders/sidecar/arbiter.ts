import { EventEmitter, once } from 'node:events';
import type { Duplex } from 'node:stream';
import { MAX_CONNECTIONS_PER_ROLLOUT } from '../../operator/api/limits.ts';
import { Fault } from '../../operator/api/result.ts';
import {
  claimantIn,
  PATIENCE_MS,
  type Assignment,
  type Order,
  type SidecarState,
  type Ticket,
} from '../../operator/api/sidecar.ts';
import { Episode } from './episode.ts';
import { canGrade, type Pod } from './pod.ts';
import { stage } from './staging.ts';
import { Tunnels } from './tunnels.ts';

const UNSETTLED: SidecarState['phase'][] = ['starting', 'exposed', 'staging'];

/** Decides who gets this pod. It serves one Rollout at most, whatever any number of controllers ask. */
export class Arbiter {
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #tunnels = new Tunnels();
  readonly #done = Promise.withResolvers<void>();
  #state: SidecarState = { phase: 'starting', waitingFor: 'the sidecar' };
  #pod: Pod | undefined;
  #episode: Episode | undefined;
  #agentHasConnected = false;

  /** Settles when the pod has no more to do: its result is written, or cannot be. */
  get done(): Promise<void> {
    return this.#done.promise;
  }

  async start(startUp: (report: (state: SidecarState) => void) => Promise<Pod>): Promise<void> {
    this.#pod = await startUp((state) => this.#become(state));
    this.#become({ phase: 'warm' });
  }

  async obey(order: Order): Promise<SidecarState> {
    if (order.kind === 'assign') this.#assign(order.assignment);
    else if (order.kind === 'submit') this.#episode?.submit(order.answer);
    else if (order.kind === 'death') this.#episode?.noteDeath(order.death);
    else if (order.kind === 'retire' && !claimantIn(this.#state)) this.#become({ phase: 'retired' });

    if (UNSETTLED.includes(this.#state.phase)) {
      await once(this.#changes, 'change', { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
    }
    return this.#state;
  }

  /** Why a connection from the agent must be turned away, if it must. */
  objectionToTunnel(): { status: number; message: string } | undefined {
    if (!this.#episode?.open) return { status: 410, message: 'The Rollout is no longer Ready.' };
    if (this.#tunnels.full)
      return { status: 429, message: `A Rollout may have ${MAX_CONNECTIONS_PER_ROLLOUT} open connections.` };
    return undefined;
  }

  tunnel(caller: Duplex, ticket: Ticket): void {
    this.#agentHasConnected = true;
    if (this.#pod) this.#tunnels.open(caller, ticket, this.#pod.endpoints);
  }

  #become(state: SidecarState): void {
    if (this.#state.phase === 'retired') return;
    this.#state = state;
    this.#changes.emit('change');
  }

  #assign(assignment: Assignment): void {
    if (this.#state.phase === 'warm' && this.#pod) {
      this.#serve(assignment, this.#pod).then(this.#done.resolve, this.#done.reject);
    } else if (claimantIn(this.#state)?.uid === assignment.rollout.uid && !this.#agentHasConnected) {
      // A repeat means that the claim was interrupted, and that Ready is yet to come.
      this.#episode?.restartClock();
    }
  }

  async #serve(assignment: Assignment, pod: Pod): Promise<void> {
    const rollout = { name: assignment.rollout.name, uid: assignment.rollout.uid };
    this.#become({ phase: 'staging', rollout });
    if (!canGrade(pod)) throw new Error('The sandbox is gone.');
    try {
      this.#episode = new Episode(assignment, await stage(assignment, pod), pod);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.#become({ phase: 'refused', rollout, reason: error.reason, message: error.message });
      // The controller has yet to hear this, and then deletes the pod.
      return this.done;
    }
    this.#become({
      phase: 'staged',
      rollout,
      taskDigest: assignment.task.digest,
      networkPolicy: pod.networkPolicy,
      judge: this.#episode.judge,
    });
    await this.#episode.run(() => {
      this.#become({ phase: 'ended', rollout });
      this.#tunnels.cut();
    });
  }
}
