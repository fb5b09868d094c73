import PQueue from 'p-queue';
import type { AgentRequest } from '../api/agent.ts';
import type { Subscore } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import type { WrongAnswer } from '../api/task.ts';
import type { Rollouts } from './rollouts.ts';

const REFERENCE_RUNS = 2;

/** An answer, and what must become of it. */
interface Trial {
  name: string;
  agent: AgentRequest;
  least: number;
  most: number;
  caughtBy?: string;
  seeds: number[];
}

export interface Validation {
  task: string;
  /** Of the first run, as are those of the wrong answers. */
  rewards: Record<'reference' | 'none', number | undefined>;
  wrong: Record<string, number | undefined>;
  judge?: string;
  problems: string[];
}

interface Options {
  judge?: string;
  wrong?: readonly WrongAnswer[];
  runs?: number;
  /** Limits how many Rollouts run at a time. */
  queue?: PQueue;
}

/** Seeds differ between runs, to catch luck as well as flakiness, and are fixed, so that a finding can be repeated. */
function trialsOf(wrong: readonly WrongAnswer[], runs?: number): Trial[] {
  const seeds = (usual: number): number[] => Array.from({ length: runs ?? usual }, (_, index) => index + 1);
  return [
    { name: 'reference', agent: { reference: {} }, least: 1, most: 1, seeds: seeds(REFERENCE_RUNS) },
    { name: 'none', agent: { none: {} }, least: 0, most: 0, seeds: seeds(1) },
    ...wrong.map(({ name, maxReward, caughtBy }) => ({
      name: `wrong/${name}`,
      agent: { wrong: { name } },
      least: 0,
      most: maxReward,
      caughtBy,
      seeds: seeds(1),
    })),
  ];
}

/** The first objection to the finished runs of a trial. */
function problemWith(trial: Trial, runs: readonly Rollout[]): string | undefined {
  const { name, least, most, caughtBy } = trial;
  const fault = runs.find(({ status }) => status.phase !== 'Graded')?.status;
  if (fault) return `${name}: ${fault.phase} (${fault.reason}): ${fault.message}`;

  const about = ({ metadata, status }: Rollout, problem: string): string =>
    `${name}: ${problem}. ${status.message} See \`rollyard logs ${metadata.name}\`.`;
  const outlier = runs.find(({ status: { reward = 0 } }) => reward < least || reward > most);
  const odd = runs.find(({ status }) => status.reward !== runs[0]?.status.reward);
  if (odd) {
    const rewards = runs.map(({ spec, status }) => `${status.reward} with seed ${spec.seed}`);
    return about(outlier ?? odd, `the reward varies between runs: ${rewards.join(', ')}`);
  }
  if (outlier)
    return about(outlier, `scored ${outlier.status.reward}, ${least === most ? 'not' : 'over'} ${most}`);

  // An answer with a slip of its own scores low too, and proves nothing.
  const stray = runs.find(
    ({ status: { message = '', subscores } }) =>
      caughtBy && ![message, ...shortfallsIn(subscores)].some((line) => line.includes(caughtBy)),
  );
  return stray && about(stray, `scored ${stray.status.reward}, but was not caught by "${caughtBy}"`);
}

function shortfallsIn(subscores: readonly Subscore[] = []): string[] {
  return subscores
    .filter(({ value }) => value < 1)
    .flatMap(({ name, message = '', subscores: parts }) => [`${name}: ${message}`, ...shortfallsIn(parts)]);
}

/** Puts a Task to its trials. Only the Rollouts of those with a problem are kept. */
export async function validate(
  rollouts: Rollouts,
  task: string,
  { judge, wrong = [], runs, queue = new PQueue() }: Options = {},
): Promise<Validation> {
  async function runTrial(trial: Trial): Promise<Partial<Rollout['status']> & { problem?: string }> {
    const { agent, seeds } = trial;
    const finished = await queue.addAll(
      seeds.map((seed) => async () => rollouts.finished(await rollouts.create({ task, judge, agent, seed }))),
    );
    const problem = problemWith(trial, finished);
    if (!problem) await Promise.all(finished.map((rollout) => rollouts.delete(rollout)));
    return { ...finished[0]?.status, problem };
  }
  const results = await Promise.all(trialsOf(wrong, runs).map(runTrial));
  const [reference, none, ...others] = results;
  return {
    task,
    rewards: { reference: reference?.reward, none: none?.reward },
    wrong: Object.fromEntries(wrong.map(({ name }, index) => [name, others[index]?.reward])),
    judge: reference?.provenance?.judge,
    problems: results.flatMap(({ problem }) => problem ?? []),
  };
}
