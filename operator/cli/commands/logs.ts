import { text } from 'node:stream/consumers';
import { artifactsOf } from '../../api/gateway.ts';
import { isFinished } from '../../api/rollout.ts';
import { harmless, outcomeOf, summaryOf } from '../output.ts';
import type { Session } from '../session.ts';

export async function logs(session: Session, name: string): Promise<void> {
  const rollout = await session.rollouts.get(name).catch(async (error: unknown) => {
    if (!(await session.evals.find(name))) throw error;
    throw new Error(`"${name}" is an Eval. \`${session.command(`results ${name}`)}\` names its Rollouts.`);
  });
  const { metadata, status } = rollout;
  if (!isFinished(rollout))
    throw new Error(`Rollout "${name}" is ${status.phase}. It has a log once it is finished.`);
  if (!status.artifacts?.log) {
    console.error('The grader left no log. The status says:');
    return console.log(summaryOf(rollout));
  }
  const owner = artifactsOf(metadata);
  process.stdout.write(
    harmless(await text(await (await session.gateway()).download(owner, status.artifacts.log))),
  );
  // The log ends with the pod, and the controller may since have found the check script at fault.
  console.error(`${name} is ${outcomeOf(rollout)}.`);
}
