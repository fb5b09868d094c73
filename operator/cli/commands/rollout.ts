import { isFinished, type Rollout, type RolloutRequest } from '../../api/rollout.ts';
import { fitAnswer } from '../../api/task.ts';
import { regradeOf } from '../../client/rollouts.ts';
import { agentIn, type AgentFlags } from '../agent.ts';
import { tidyOnInterrupt } from '../exit.ts';
import { judgeIn, type JudgeFlags, type OutputFlags } from '../flags.ts';
import { printJson, reportWaits, summaryOf } from '../output.ts';
import type { Session } from '../session.ts';

interface StartFlags extends OutputFlags, JudgeFlags {
  name?: string;
  arg?: Record<string, string>;
  seed?: number;
  timeout?: number;
}

interface SubmitFlags extends OutputFlags {
  answer?: string;
}

interface RunFlags extends StartFlags, AgentFlags, SubmitFlags {
  files?: string;
}

export async function run(session: Session, task: string, flags: RunFlags): Promise<void> {
  const { rollouts } = session;
  const agent = agentIn(flags);
  const copy =
    flags.files === undefined
      ? undefined
      : await (await import('../copy-folder.ts')).prepareCopy(flags.files);
  const isByHand = copy !== undefined || flags.answer !== undefined;
  const created = await create(session, task, flags, isByHand ? undefined : agent);

  const rollout = await cancellingOnFailure(session, created, async () => {
    if (!isByHand) return rollouts.finished(created, reportWaits());
    const started = await rollouts.started(created, reportWaits());
    if (isFinished(started)) return started;
    await copy?.(session, started);
    return rollouts.finished(await rollouts.end(started, 'submit', flags.answer));
  });
  conclude(rollout, flags, 'Graded');
}

export async function start(session: Session, task: string, flags: StartFlags): Promise<void> {
  const created = await create(session, task, flags);
  const rollout = await cancellingOnFailure(session, created, () =>
    session.rollouts.started(created, reportWaits()),
  );
  if (rollout.status.phase !== 'Ready') throw new Error(summaryOf(rollout));
  if (flags.output) return printJson(rollout);
  if (process.stderr.isTTY) console.error(rollout.status.prompt);
  console.log(rollout.metadata.name);
}

export async function submit(session: Session, name: string, flags: SubmitFlags): Promise<void> {
  conclude(await end(session, await session.rollouts.get(name), 'submit', flags.answer), flags, 'Graded');
}

export async function cancel(session: Session, target: Rollout, flags: OutputFlags): Promise<void> {
  const rollout = await end(session, target, 'cancel');
  conclude(rollout, flags, rollout.status.phase);
}

export async function regrade(session: Session, earlier: Rollout, flags: StartFlags): Promise<void> {
  const { rollouts } = session;
  const created = await rollouts.create(regradeOf(earlier, judgeIn(flags)), flags.name);
  conclude(await rollouts.finished(created, reportWaits()), flags, 'Graded');
}

function create(
  session: Session,
  task: string,
  flags: StartFlags,
  agent?: RolloutRequest['agent'],
): Promise<Rollout> {
  const { name, arg: args, seed, timeout: timeoutSeconds } = flags;
  return session.create(task, { name, agent, args, seed, timeoutSeconds, judge: judgeIn(flags) });
}

async function end(
  { rollouts }: Session,
  rollout: Rollout,
  how: 'submit' | 'cancel',
  answer?: string,
): Promise<Rollout> {
  const ended = await rollouts.endIfDue(rollout, how, answer);
  if (answer !== undefined && fitAnswer(answer) !== ended.spec.answer)
    throw new Error(
      `Rollout "${rollout.metadata.name}" takes no answer: it has ended, or has an agent of its own.`,
    );
  return rollouts.finished(ended, reportWaits());
}

/** Left alone, a Rollout whose work never arrived would time out, and be graded as if that were the answer. */
async function cancellingOnFailure(
  session: Session,
  rollout: Rollout,
  work: () => Promise<Rollout>,
): Promise<Rollout> {
  const giveUp = (): Promise<unknown> => Promise.allSettled([session.rollouts.end(rollout, 'cancel')]);
  tidyOnInterrupt(() => {
    console.error(`Cancelling ${rollout.metadata.name}.`);
    return giveUp();
  });
  try {
    return await work();
  } catch (error) {
    await giveUp();
    throw error;
  }
}

function conclude(rollout: Rollout, { output }: OutputFlags, success: Rollout['status']['phase']): void {
  if (output) printJson(rollout);
  else console.log(summaryOf(rollout));
  if (rollout.status.phase !== success) process.exitCode = 1;
}
