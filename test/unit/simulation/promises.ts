// What must hold after every write, and at the end.
import { awaitsControl, isFinished } from '../../../operator/api/rollout.ts';
import type { ApiServer, Change } from './api-server.ts';
import { rewardFor, type Node } from './node.ts';

const needsItsPod = (rollout) => !isFinished(rollout) && !awaitsControl(rollout);

export class Promises {
  readonly broken: string[] = [];
  /** The UIDs of pods that the platform took or broke, and of those whose agent killed its own container. */
  readonly lost = new Set<string>();
  readonly wrecked = new Set<string>();
  /** How Rollouts ended, which shows what the histories reach. */
  readonly reasons = new Set<string>();
  readonly #holders = new Map<string, string>();
  readonly #episodes = new Map<string, any>();
  readonly #api: ApiServer;
  readonly #node: Node;

  constructor(api: ApiServer, node: Node) {
    this.#api = api;
    this.#node = node;
    api.listeners.add((change) => {
      if (change.plural === 'rollouts' && change.type === 'MODIFIED') this.#checkRollout(change);
      if (change.plural === 'pods' && change.type === 'DELETED' && change.by === 'controller')
        this.#checkDeletion(change);
    });
  }

  checkEnd(rows: any[], attempts: number, mostSpares: number) {
    const pods = this.#api.all('pods');
    const used = pods.filter(({ metadata }) => this.#holders.has(metadata.uid));
    this.#require(this.#api.all('rollouts').every(isFinished), 'a Rollout never finished');
    this.#require(used.length === 0 && pods.length <= mostSpares, 'a pod was leaked');
    this.#require(
      rows.length === attempts && rows.every(({ phase }) => phase === 'Graded' || phase === 'Failed'),
      'an attempt is missing',
    );
    for (const { phase, rollout, reward } of rows)
      this.#require(
        phase !== 'Graded' || this.#episodes.get(rollout.name)?.status.reward === reward,
        "a row is not its Rollout's",
      );
  }

  #checkRollout({ object, former }: Change) {
    const { metadata, status } = object;
    this.#require(!isFinished(former) || status === former.status, 'a result was written twice');
    this.#require([undefined, status.podUID].includes(former.status.podUID), 'a pod was replaced');

    if (status.podUID && !former.status.podUID) {
      this.#require(!this.#holders.has(status.podUID), 'a pod was shared');
      this.#require(
        !this.#episodes.has(metadata.name) || !metadata.ownerReferences,
        'an attempt was run twice',
      );
      const sidecar = this.#node.sidecars.get(status.podUID);
      this.#require(
        sidecar ? sidecar.assignment?.rollout.uid === metadata.uid : this.lost.has(status.podUID),
        'Ready without a staged pod',
      );
      this.#holders.set(status.podUID, metadata.name);
    }
    if (status.podUID) this.#episodes.set(metadata.name, object);
    if (isFinished(object) && !isFinished(former)) this.#checkResult(object);
  }

  #checkResult({ spec, status: { phase, reason, reward, seed, podUID, message } }) {
    this.reasons.add(reason);
    if (phase === 'Cancelled') return this.#require(spec.cancel, 'cancelled unasked');
    if (phase === 'Failed')
      return this.#require(
        this.lost.has(podUID) || (message.includes('-control-') && this.lost.size > 0),
        `failed without a fault: ${reason}`,
      );
    this.#require(
      reason === 'EnvironmentDied' ? this.wrecked.has(podUID) : reward === rewardFor(seed),
      `a wrong reward: ${reason}`,
    );
  }

  #checkDeletion({ object }: Change) {
    const holder = this.#api.get('rollouts', this.#holders.get(object.metadata.uid) ?? '');
    const isInUse = holder?.status.podUID === object.metadata.uid && needsItsPod(holder);
    this.#require(
      !isInUse || this.lost.has(object.metadata.uid) || this.wrecked.has(object.metadata.uid),
      'a pod in use was deleted',
    );
  }

  #require(holds: boolean, otherwise: string) {
    if (!holds) this.broken.push(otherwise);
  }
}
