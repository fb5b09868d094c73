// The decisions behind the grid: which Tasks it shows, where each cell is, and where a key leads.
import type { Cell, Grid } from '../../results/grid.ts';
import { score } from '../format.ts';
import type { Query } from '../route.ts';

export type Task = Grid['tasks'][number];

/** A Task that has no reward yet comes last, either way. */
export const ORDERS: Record<string, { title: string; rank: (task: Task) => number }> = {
  '': { title: 'As planned', rank: () => 0 },
  worst: { title: 'Worst first', rank: ({ meanReward = 2 }) => meanReward },
  best: { title: 'Best first', rank: ({ meanReward = -1 }) => -meanReward },
};

export function chosenTasks({ tasks }: Grid, { q = '', fault, order = '' }: Query): Task[] {
  const rank = ORDERS[order]?.rank ?? (() => 0);
  const hasFault = (cell: Cell): boolean => typeof cell === 'object' && cell.fault === fault;
  return tasks
    .filter(({ name, cells }) => name.includes(q) && (!fault || cells.some(hasFault)))
    .sort((a, b) => rank(a) - rank(b));
}

export function isUnfinished({ cells }: Task): boolean {
  return cells.includes('Pending') || cells.includes('Running');
}

export function describe(cell: Cell): string {
  if (typeof cell === 'number') return `reward ${score(cell)}`;
  if (typeof cell === 'object') return `fault, ${cell.fault}`;
  return { Pending: 'waiting', Running: 'under way', Cancelled: 'cancelled' }[cell];
}

/** How many rewards are nearest to each tenth. The two ends hold exactly 0 and exactly 1. */
export function spreadOf({ tasks }: Grid): number[] {
  const bins = Array.from({ length: 11 }, () => 0);
  for (const cell of tasks.flatMap(({ cells }) => cells)) {
    if (typeof cell !== 'number') continue;
    const bin = Math.round(Number(score(cell, 1)) * 10);
    bins[bin] = (bins[bin] ?? 0) + 1;
  }
  return bins;
}

/** A Task's attempts wrap onto as many lines as they need. */
export interface Shape {
  tasks: number;
  attempts: number;
  columns: number;
}

/** Both from 0. */
export interface Spot {
  task: number;
  attempt: number;
}

export function linesPerTask({ attempts, columns }: Shape): number {
  return Math.ceil(attempts / columns);
}

export function lineOf(shape: Shape, { task, attempt }: Spot): number {
  return task * linesPerTask(shape) + Math.floor(attempt / shape.columns);
}

/** The nearest that exists. */
export function spotAt(shape: Shape, line: number, column: number): Spot {
  const each = linesPerTask(shape);
  const within = (index: number, length: number): number => Math.min(Math.max(index, 0), length - 1);
  const real = within(line, shape.tasks * each);
  return {
    task: Math.floor(real / each),
    attempt: within((real % each) * shape.columns + within(column, shape.columns), shape.attempts),
  };
}

const MOVES: Record<string, [lines: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
  Home: [-Infinity, -Infinity],
  End: [Infinity, Infinity],
};

export function moved(shape: Shape, from: Spot, key: string): Spot | undefined {
  const move = MOVES[key];
  return move && spotAt(shape, lineOf(shape, from) + move[0], (from.attempt % shape.columns) + move[1]);
}
