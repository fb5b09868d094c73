import { isOver, MAX_EVAL_ATTEMPTS, type Eval, type EvalRequest } from '../../api/eval.ts';
import { fetchRows } from '../../client/evals.ts';
import { agentIn, type AgentFlags } from '../agent.ts';
import { choiceIn, chosenTasks, type Choice, type ChoiceFlags } from '../choice.ts';
import { judgeIn, type JudgeFlags, type OutputFlags } from '../flags.ts';
import { follow, waysBack } from '../follow.ts';
import { printJson } from '../output.ts';
import { reportOn } from '../reports/eval.ts';
import type { Session } from '../session.ts';

export interface LaunchFlags extends OutputFlags, JudgeFlags {
  name?: string;
  concurrency?: number;
  detach?: boolean;
}

interface EvalFlags extends LaunchFlags, AgentFlags, ChoiceFlags {
  attempts?: number;
  seed?: number;
  retries?: number;
  timeout?: number;
}

export async function evaluate(session: Session, names: string[], flags: EvalFlags): Promise<void> {
  const { attempts, concurrency, seed, retries, timeout: timeoutSeconds } = flags;
  const agent = agentIn(flags);
  const choice = await checkedChoice(session, names, flags);
  const spec = {
    ...choice,
    agent,
    attempts,
    concurrency,
    seed,
    retries,
    timeoutSeconds,
    judge: judgeIn(flags),
  };
  await launch(session, spec, flags);
}

/** Unless told otherwise, it asks for the same judge. */
export async function regrade(session: Session, earlier: Eval, flags: LaunchFlags): Promise<void> {
  const { metadata, spec, status } = earlier;
  if (!isOver(earlier))
    throw new Error(`Eval "${metadata.name}" is ${status.phase}. It can be regraded once it is over.`);
  const judge = judgeIn(flags) ?? spec.judge;
  await launch(
    session,
    { regrade: metadata.name, judge, concurrency: flags.concurrency ?? spec.concurrency },
    flags,
  );
}

export async function attach(session: Session, name: string, flags: OutputFlags): Promise<void> {
  await conclude(session, await session.evals.get(name), flags);
}

export async function cancel(session: Session, evaluation: Eval, flags: OutputFlags): Promise<void> {
  const { evals } = session;
  const ending = isOver(evaluation) ? evaluation : await evals.change(evaluation, { cancel: true });
  await print(session, await evals.finished(ending), flags);
}

export function suspend(session: Session, name: string, flags: OutputFlags): Promise<void> {
  return setSuspended(session, name, true, flags);
}

export function resume(session: Session, name: string, flags: OutputFlags): Promise<void> {
  return setSuspended(session, name, false, flags);
}

/** The controller makes the same choice. Trying it here keeps a mistake from creating anything. */
async function checkedChoice(session: Session, names: string[], flags: EvalFlags): Promise<Choice> {
  const choice = choiceIn(names, flags);
  if (!choice) throw new Error('Name some Tasks, or give --all or -l SELECTOR.');
  const total = (await chosenTasks(session, choice, flags)).length * (flags.attempts ?? 1);
  if (total > MAX_EVAL_ATTEMPTS)
    throw new Error(`That makes ${total} attempts, and an Eval has at most ${MAX_EVAL_ATTEMPTS}.`);
  return choice;
}

async function launch(session: Session, spec: EvalRequest, flags: LaunchFlags): Promise<void> {
  const created = await session.evals.create(spec, flags.name);
  if (!flags.detach) return conclude(session, created, flags);
  if (process.stderr.isTTY) console.error(waysBack(session, created));
  if (flags.output) printJson(created);
  else console.log(created.metadata.name);
}

async function conclude(session: Session, evaluation: Eval, flags: OutputFlags): Promise<void> {
  const final = await follow(session, evaluation);
  await print(session, final, flags);
  if (final.status.phase !== 'Completed' || !final.status.graded) process.exitCode = 1;
}

async function print(session: Session, evaluation: Eval, { output }: OutputFlags): Promise<void> {
  if (output) printJson(evaluation);
  else console.log(reportOn(evaluation, await fetchRows(evaluation, await session.gateway())));
}

async function setSuspended(
  session: Session,
  name: string,
  suspend: boolean,
  flags: OutputFlags,
): Promise<void> {
  const evaluation = await session.evals.get(name);
  if (isOver(evaluation)) throw new Error(`Eval "${name}" is already ${evaluation.status.phase}.`);
  const changed = await session.evals.change(evaluation, { suspend });
  if (flags.output) printJson(changed);
  else console.log(`eval/${changed.metadata.name} ${suspend ? 'suspended' : 'resumed'}`);
}
