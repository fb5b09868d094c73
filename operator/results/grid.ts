// An Eval at a glance: a few bytes for each attempt.
import * as z from 'zod';
import { rounded } from '../api/result.ts';
import type { Row } from './ledger.ts';
import { mean, rewardsOf } from './summary.ts';

const cellSchema = z.union([
  z.number().describe('A reward.'),
  z.enum(['Pending', 'Running', 'Cancelled']),
  z.object({ fault: z.string().describe('Why it Failed.') }),
]);
export type Cell = z.infer<typeof cellSchema>;

export const gridSchema = z.object({
  tasks: z.array(
    z.object({
      name: z.string(),
      meanReward: z.number().optional().describe('Of its graded attempts.'),
      cells: z.array(cellSchema).describe('One for each attempt, in order.'),
    }),
  ),
});
export type Grid = z.infer<typeof gridSchema>;

function cellOf({ phase, reward, reason = '', rollout }: Row): Cell {
  if (reward !== undefined) return reward;
  if (phase === 'Failed') return { fault: reason };
  if (phase === 'Cancelled') return phase;
  return rollout ? 'Running' : 'Pending';
}

export function gridOf(rows: readonly Row[]): Grid {
  const tasks = [...Map.groupBy(rows, ({ task }) => task)].map(([name, attempts]) => {
    const rewards = rewardsOf(attempts);
    const meanReward = rewards.length > 0 ? rounded(mean(rewards)) : undefined;
    return { name, meanReward, cells: attempts.map(cellOf) };
  });
  return { tasks };
}

/** A ledger knows only what has ended. The gateway's grid also knows what has begun. */
export function withRunning(rows: readonly Row[], { tasks }: Grid): Row[] {
  const cellsOf = new Map(tasks.map(({ name, cells }) => [name, cells]));
  return rows.map((row) => {
    const cell = cellsOf.get(row.task)?.[row.attempt - 1] ?? 'Pending';
    return row.phase === 'Pending' && cell !== 'Pending' ? { ...row, phase: 'Running' } : row;
  });
}
