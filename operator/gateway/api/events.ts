// Changes, as server-sent events.
import { PassThrough } from 'node:stream';
import * as z from 'zod';
import { objectName } from '../../api/fields.ts';
import { MiB } from '../../api/limits.ts';
import { keyOf, type KubeObject } from '../../api/meta.ts';
import {
  environmentView,
  evalView,
  rolloutBrief,
  viewOfEnvironment,
  viewOfEval,
  viewOfRollout,
} from '../../api/views.ts';
import type { Cache } from '../../kube/cache.ts';
import type { Cluster } from '../cluster.ts';
import { authorize, inNamespace, type Need } from '../requests.ts';
import { NAMESPACE, streamed, type Api } from './context.ts';
import { passes, rolloutFilter } from './rollout-filter.ts';

const HEARTBEAT_MS = 15_000;
/** A caller that falls this far behind is cut off, and must list again. */
const MAX_UNREAD_BYTES = 4 * MiB;

const byName = z.object({
  name: objectName.optional().describe('Only this one, starting with how it is now.'),
});

const rolloutQuery = byName.extend(rolloutFilter.shape);
type Query = z.infer<typeof rolloutQuery>;

interface Feed<T extends KubeObject> {
  resource: Need['resource'];
  cache: Cache<T>;
  query: z.ZodType<Query>;
  view(object: T): object;
  isWanted?(object: T, query: Query): boolean;
}

export function serveEvents(api: Api, cluster: Cluster): void {
  function serve<T extends KubeObject>(feed: Feed<T>): void {
    const { resource, cache } = feed;
    const needs = { verb: 'watch', resource } as const;
    const schema = {
      operationId: `watch${resource.replace(/^./, (letter) => letter.toUpperCase())}`,
      summary: `Stream changes to ${resource}, as \`changed\` and \`deleted\` events`,
      params: inNamespace,
      querystring: feed.query,
      response: streamed('text/event-stream'),
    };

    api.get(
      `${NAMESPACE}/events/${resource}`,
      { config: { needs }, schema, exposeHeadRoute: false },
      (request, reply) => {
        const [{ namespace }, query] = [request.params, request.query];
        const stream = new PassThrough();
        const tell = (object: T, change: 'present' | 'gone'): void => {
          const { metadata } = object;
          if (metadata.namespace !== namespace || (query.name && metadata.name !== query.name)) return;
          if (feed.isWanted?.(object, query) === false) return;
          stream.write(
            `event: ${change === 'gone' ? 'deleted' : 'changed'}\ndata: ${JSON.stringify(feed.view(object))}\n\n`,
          );
          if (stream.writableLength > MAX_UNREAD_BYTES) stream.destroy();
        };

        // A stream does not outlast its caller's rights.
        const heartbeat = setInterval(() => {
          authorize(request, needs, cluster).then(
            () => stream.write(':\n\n'),
            () => stream.destroy(),
          );
        }, HEARTBEAT_MS);
        const stop = cache.onChange(tell);
        const moveOn = (): void => void stream.destroy();
        cluster.stopping.addEventListener('abort', moveOn);
        stream.once('close', () => {
          cluster.stopping.removeEventListener('abort', moveOn);
          clearInterval(heartbeat);
          stop();
        });

        stream.write(':\n\n');
        const current = query.name && cache.get(keyOf({ namespace, name: query.name }));
        if (current) tell(current, 'present');
        return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(stream);
      },
    );
  }

  serve({
    resource: 'rollouts',
    cache: cluster.rollouts,
    query: rolloutQuery,
    view: (rollout) => rolloutBrief.parse(viewOfRollout(rollout)),
    isWanted: passes,
  });
  serve({
    resource: 'evals',
    cache: cluster.evals,
    query: byName,
    view: (object) => evalView.parse(viewOfEval(object)),
  });
  serve({
    resource: 'environments',
    cache: cluster.environments,
    query: byName,
    view: (object) => environmentView.parse(viewOfEnvironment(object)),
  });
}
