import { notFound } from '../../api/http.ts';
import type { ObjectName } from '../../api/meta.ts';
import { isOpen, requireOpen, type Rollout } from '../../api/rollout.ts';
import { Endpoints } from '../../client/endpoints.ts';
import { unlessLost } from '../../client/grade.ts';
import type { Cluster } from '../cluster.ts';

/** The gateway's own connections to each Rollout that is driven over HTTP. They last as long as it is open. */
export class Attachments {
  readonly #cluster: Pick<Cluster, 'pods'>;
  readonly #byUID = new Map<string, Endpoints>();

  constructor(cluster: Pick<Cluster, 'pods' | 'rollouts'>) {
    this.#cluster = cluster;
    cluster.rollouts.onChange((rollout, change) => {
      if (change === 'present' && isOpen(rollout)) return;
      this.#byUID
        .get(rollout.metadata.uid)
        ?.close()
        .catch(() => {});
      this.#byUID.delete(rollout.metadata.uid);
    });
  }

  /** Logs in while the caller has yet to send its first command. That command hears of any failure. */
  prepare({ metadata }: Rollout): void {
    this.to(metadata)
      .then(({ endpoints }) => endpoints.commands.connect())
      .catch(() => {});
  }

  async to(name: ObjectName): Promise<{ rollout: Rollout; endpoints: Endpoints }> {
    const { pods } = this.#cluster;
    const rollout = await pods.find(name);
    if (!rollout) throw notFound('Rollout', name);
    requireOpen(unlessLost(rollout));
    const { uid } = rollout.metadata;
    const endpoints =
      this.#byUID.get(uid) ?? new Endpoints(rollout, (capability) => pods.dial(rollout, capability));
    this.#byUID.set(uid, endpoints);
    return { rollout, endpoints };
  }
}
