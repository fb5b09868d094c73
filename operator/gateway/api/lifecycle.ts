// Starting and ending Rollouts. The gateway writes to Kubernetes for a caller who could have done so itself.
import * as z from 'zod';
import { digestOf } from '../../api/digest.ts';
import { objectName } from '../../api/fields.ts';
import { hasStatus, HttpError, notFound } from '../../api/http.ts';
import { GROUP, keyOf, type ObjectName } from '../../api/meta.ts';
import { isLasting } from '../../api/result.ts';
import { rolloutSpecSchema } from '../../api/rollout-spec.ts';
import { isFinished, type Rollout } from '../../api/rollout.ts';
import { rolloutView, viewOfRollout } from '../../api/views.ts';
import { unlessLost } from '../../client/grade.ts';
import { Rollouts } from '../../client/rollouts.ts';
import type { Cluster } from '../cluster.ts';
import { authorize, hangUpOf, inNamespace, named, TO_END, TO_START, TO_SUBMIT } from '../requests.ts';
import type { Attachments } from './attachments.ts';
import { NAMESPACE, ROLLOUT, type Api } from './context.ts';

const REQUEST_DIGEST = `${GROUP}/request`;
/** How often a wait looks whether its caller, and its Rollout, are still there. */
const LOOK_UP_MS = 1_000;

const startBody = z.strictObject({
  ...rolloutSpecSchema.omit({ submit: true, cancel: true, answer: true }).shape,
  name: objectName.optional().describe('Instead of a generated one.'),
  labels: z.record(z.string(), z.string()).optional().describe('Labels for the Rollout.'),
});
type StartBody = z.infer<typeof startBody>;

const startHeaders = z.looseObject({
  'idempotency-key': z
    .string()
    .min(1)
    .max(256)
    .optional()
    .describe('The same key and body give the same Rollout, for as long as that exists.'),
});

const submitBody = z.strictObject({
  answer: z
    .string()
    .optional()
    .describe("Text for the Task's check script, which gets its last 32,768 characters."),
});
const gradedView = rolloutView
  .required({ reward: true, passed: true })
  .extend({ phase: z.literal('Graded') });

export function serveLifecycle(api: Api, cluster: Cluster, attachments: Attachments): void {
  api.post(
    `${NAMESPACE}/rollouts`,
    {
      config: { needs: TO_START },
      schema: {
        operationId: 'start',
        summary: 'Start a Rollout, and answer when it is Ready',
        params: inNamespace,
        headers: startHeaders,
        body: startBody,
        response: { 201: rolloutView },
      },
    },
    async (request, reply) => {
      const {
        params: { namespace },
        headers: { 'idempotency-key': key },
        body,
      } = request;
      const rollouts = new Rollouts(cluster.kube, namespace);
      const created = await createOnce(rollouts, body, key);
      try {
        const started = await until(
          cluster,
          created,
          ({ status }) => status.phase !== 'Pending',
          hangUpOf(reply),
        );
        const { phase, reason, message = '' } = started.status;
        if (phase === 'Failed' && isLasting(reason)) throw new HttpError(422, `${reason}: ${message}`);
        if (phase === 'Graded') await authorize(request, { verb: 'get', resource: 'rollouts' }, cluster);
        if (!body.agent) attachments.prepare(started);
        return await reply.code(201).send(viewOfRollout(unlessLost(started)));
      } catch (error) {
        // Nobody else knows its name, so it would run out its clock and be graded as if an agent had tried.
        if (reply.raw.destroyed && key === undefined && body.name === undefined)
          await rollouts.abandon(created);
        throw error;
      }
    },
  );

  api.get(
    ROLLOUT,
    {
      config: { needs: { verb: 'get', resource: 'rollouts' } },
      schema: {
        operationId: 'getRollout',
        summary: 'Get a Rollout',
        params: named,
        response: { 200: rolloutView },
      },
    },
    async ({ params }) => viewOfRollout(await find(cluster, params)),
  );

  api.post(
    `${ROLLOUT}/submit`,
    {
      config: { needs: TO_SUBMIT },
      schema: {
        operationId: 'submit',
        summary: 'Submit, and answer with the grade',
        params: named,
        body: submitBody,
        response: {
          200: gradedView,
          202: z.object({}).describe('For the agent itself, which is not told its grade.'),
        },
      },
    },
    async ({ params, body: { answer }, caller }, reply) => {
      const rollout = await find(cluster, params);
      const rollouts = new Rollouts(cluster.kube, params.namespace);
      if (caller === 'agent') {
        await rollouts.submitAsAgent(rollout, answer);
        return reply.code(202).send({});
      }
      const submitted = await rollouts.endIfDue(rollout, 'submit', answer);
      const finished = unlessLost(await until(cluster, submitted, isFinished, hangUpOf(reply)));
      return viewOfRollout(finished) as z.infer<typeof gradedView>;
    },
  );

  api.post(
    `${ROLLOUT}/cancel`,
    {
      config: { needs: TO_END },
      schema: {
        operationId: 'cancel',
        summary: 'End a Rollout without a reward',
        params: named,
        response: { 200: rolloutView },
      },
    },
    async ({ params }, reply) => {
      const cancelled = await new Rollouts(cluster.kube, params.namespace).endIfDue(
        await find(cluster, params),
        'cancel',
      );
      return viewOfRollout(await until(cluster, cancelled, isFinished, hangUpOf(reply)));
    },
  );
}

/** The key names the Rollout, so Kubernetes itself refuses a second one, whichever gateway is asked. */
async function createOnce(rollouts: Rollouts, body: StartBody, key: string | undefined): Promise<Rollout> {
  const { name: chosen, labels, ...spec } = body;
  if (key === undefined) return rollouts.create(spec, chosen, { labels });
  const name = chosen ?? `keyed-${digestOf(key).slice(-24)}`;
  const digest = digestOf(JSON.stringify([key, body], withSortedKeys));
  try {
    return await rollouts.create(spec, name, { labels, annotations: { [REQUEST_DIGEST]: digest } });
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    const earlier = await rollouts.get(name);
    if (earlier.metadata.annotations?.[REQUEST_DIGEST] === digest) return earlier;
    throw new HttpError(
      422,
      `Rollout "${name}" was started by a different request. Use a new Idempotency-Key.`,
    );
  }
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The cache may not have heard yet of a Rollout that was made with kubectl. */
async function find({ rollouts, kube }: Cluster, name: ObjectName): Promise<Rollout> {
  return rollouts.get(keyOf(name)) ?? new Rollouts(kube, name.namespace).get(name.name);
}

async function until(
  { rollouts }: Cluster,
  rollout: Rollout,
  test: (rollout: Rollout) => boolean,
  signal: AbortSignal,
): Promise<Rollout> {
  const { metadata } = rollout;
  rollouts.record(rollout);
  let latest: Rollout | undefined = rollout;
  while (!test(latest)) {
    latest = await rollouts.until(keyOf(metadata), test, LOOK_UP_MS);
    signal.throwIfAborted();
    if (latest?.metadata.uid !== metadata.uid) throw notFound('Rollout', metadata);
  }
  return latest;
}
