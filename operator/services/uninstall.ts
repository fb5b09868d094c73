// The chart's last hook. Results stay, and pods do not.
import { hasStatus } from '../api/http.ts';
import { failure } from '../api/result.ts';
import { isFinished, ROLLOUTS } from '../api/rollout.ts';
import { finishedStatus, historyOf } from '../api/status.ts';
import { EGRESS_LABEL } from '../controllers/agent/template.ts';
import { LABELS, POOL_PODS } from '../controllers/pod/facts.ts';
import { collectionPath } from '../kube/client.ts';
import { NETWORK_POLICIES, PODS } from '../kube/resources.ts';
import type { Service } from './service.ts';

const OUTCOME = failure('PodLost', 'Rollyard was uninstalled.');

/** The pods go first, since their policies must outlast them. */
const LEFT_BEHIND = [
  [PODS, POOL_PODS],
  [PODS, LABELS.agentOf],
  [NETWORK_POLICIES, LABELS.environment],
  [NETWORK_POLICIES, EGRESS_LABEL],
] as const;

export const run: Service = async (kube, { namespaces }, log) => {
  for (const namespace of namespaces) {
    const { items } = await kube.list(ROLLOUTS, { namespace });
    for (const rollout of items.filter((each) => !isFinished(each))) {
      const status = finishedStatus(OUTCOME, historyOf(rollout), new Date().toISOString());
      // Its sidecar may have been quicker.
      await kube.patch(ROLLOUTS, rollout.metadata, { status }, 'status').catch((error: unknown) => {
        if (!hasStatus(error, 404, 422)) throw error;
      });
    }
    for (const [resource, labelSelector] of LEFT_BEHIND)
      await kube.request({
        method: 'DELETE',
        path: collectionPath(resource, { namespace, labelSelector }, {}),
      });
    log.info({ namespace }, 'Tidied');
  }
};
