import { digestOf } from '../../operator/api/digest.ts';
import { EVALS, type Eval } from '../../operator/api/eval.ts';
import { GRANT_AUDIENCE, ledgerOf } from '../../operator/api/gateway.ts';
import type { Rollout } from '../../operator/api/rollout.ts';
import { signer } from '../../operator/api/signing.ts';
import { Gateway } from '../../operator/client/gateway.ts';
import { progressStatus } from '../../operator/controllers/eval/status.ts';
import { SECRETS } from '../../operator/kube/resources.ts';
import { Ledger, LEDGER_FORMAT, type Entry, type Plan } from '../../operator/results/ledger.ts';
import { kube, site } from '../support/site.ts';

/** As large as a real row. */
function entryAt(slot: number, ledger: Ledger, stored?: Rollout): Entry {
  const { task, attempt } = ledger.attemptAt(slot);
  const rollout = { name: `bench-00000-${slot}-1`, uid: stored?.metadata.uid ?? crypto.randomUUID() };
  const digestFor = (part: string) => stored?.status.artifacts?.[part] ?? digestOf(`${slot}/${part}`);
  const [submission, log, result] = ['submission', 'log', 'result'].map(digestFor);
  const reward = ((slot * 7919) % 11) / 10;
  return {
    slot,
    task,
    attempt,
    tries: 1,
    isFinal: true,
    seed: slot,
    seconds: 60,
    phase: 'Graded',
    reason: 'Submitted',
    message: '8 of 8 tests passed.',
    reward,
    passed: reward === 1,
    rollout,
    episode: rollout,
    artifacts: { submission, log, result },
    submission: { ...rollout, submission: submission! },
    // An export looks for the trace of any attempt that has steps.
    usage: { steps: stored ? 0 : 10, inputTokens: 20_000, cachedTokens: 15_000, outputTokens: 2_000 },
    finishedAt: new Date().toISOString(),
  };
}

/** Only a grant writes to an Eval's store. */
async function storeOf({ metadata }: Eval) {
  const { data } = (await kube.get(SECRETS, { namespace: site.system, name: 'rollyard-keys' }))!;
  const sign = signer(Buffer.from(data!['signing-key']!, 'base64').toString());
  const token = sign(GRANT_AUDIENCE, { writes: ledgerOf(metadata), reads: [] }, 60);
  const gateway = new Gateway(async () => ({ ...(await site.route()), token }));
  return async (value: object) => {
    const content = Buffer.from(JSON.stringify(value));
    await gateway.upload(ledgerOf(metadata), digestOf(content), content);
    return digestOf(content);
  };
}

interface Shape {
  tasks: number;
  attempts: number;
  /** Every row names this Rollout's artifacts. Without it, the store has none of theirs. */
  stored?: Rollout;
}

/** A Completed Eval whose rows are made up, since 10,000 pods would take hours. */
export async function finishedEval({ tasks, attempts, stored }: Shape) {
  const created = await site.evals.create({ tasks: ['simple-dff'], agent: { none: {} }, suspend: true });
  const evaluation = await site.evals.until(created, ({ status }) => status.phase === 'Suspended');
  const plan: Plan = {
    version: LEDGER_FORMAT,
    tasks: Array.from({ length: tasks }, (_, index) => ({
      name: `task-${index}`,
      digest: digestOf(`${index}`),
    })),
    attempts,
  };
  const empty = new Ledger(plan);
  const entries = Array.from({ length: empty.size }, (_, slot) => entryAt(slot, empty, stored));
  const store = await storeOf(evaluation);
  const segments = [{ digest: await store({ version: LEDGER_FORMAT, entries }), rows: entries.length }];
  const status = progressStatus(
    evaluation,
    { ledger: new Ledger(plan, entries), running: 0 },
    new Date().toISOString(),
  );
  const ledger = { plan: await store(plan), segments };
  return kube.patch(EVALS, evaluation.metadata, { status: { ...status, ledger } }, 'status');
}
