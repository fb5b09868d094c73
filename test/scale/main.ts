// make scale [ARGS='SIZE...']: the real controller and API server, against simulated nodes. See docs/sizing.md.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { percentile } from '../support/percentile.ts';
import type { Results } from './scenario.ts';
import { simulate } from './simulate.ts';

const RESULTS_FILE = '.local/scale.json';
const SIZES = [0, 100, 1_000, 10_000];
const MAX_ATTEMPTS = 1_000;

type Stage = Results['stages'][number];

const { positionals } = parseArgs({ allowPositionals: true });
const sizes = (positionals.length > 0 ? positionals.map(Number) : SIZES).toSorted((a, b) => a - b);
if (!sizes.every(Number.isInteger))
  throw new Error(`Expected numbers of Rollouts, not ${positionals.join(' ')}.`);

const round = (value: number) => Number(value.toPrecision(3));
const tally = (requests: Record<string, number>, pattern: RegExp) =>
  Object.entries(requests).reduce((sum, [name, count]) => sum + (pattern.test(name) ? count : 0), 0);

function costOf({ ms, controllerMs, apiServerMs, requests }: Stage['life'], rollouts: number) {
  return {
    'Rollouts a second': (rollouts * 1000) / ms,
    'Controller CPU per rollout, ms': controllerMs / rollouts,
    'API server CPU per rollout, ms': apiServerMs / rollouts,
    'Requests per rollout': tally(requests, /./) / rollouts,
    'Writes per rollout': tally(requests, /^(create|update|patch|delete)/) / rollouts,
  };
}

function figuresOf({ warmStartsMs, memory, life, lives, idle, restartMs }: Stage, first: Stage) {
  return {
    'Warm start p50, ms': percentile(warmStartsMs, 0.5),
    'Warm start p90, ms': percentile(warmStartsMs, 0.9),
    [`Its p50 against ${first.size}`]: percentile(warmStartsMs, 0.5) / percentile(first.warmStartsMs, 0.5),
    'Restart to Ready, s': restartMs / 1000,
    'Controller RSS, MiB': memory.controller,
    'Controller peak RSS, MiB': memory.controllerPeak,
    'Controller at idle, % of a core': (100 * idle.controllerMs) / idle.ms,
    ...costOf(life, lives),
    'API server RSS, MiB': memory.apiServer,
    'etcd RSS, MiB': memory.etcd,
    'etcd database, MiB': memory.database,
  };
}

const attempts = Math.min(sizes.at(-1)!, MAX_ATTEMPTS);
const results = await simulate({ sizes, attempts });
writeFileSync(RESULTS_FILE, `${JSON.stringify(results, undefined, 2)}\n`);

const { stages, evaluation, complaints } = results;
const table: Record<string, Record<string, number>> = {};
function addColumn(column: string, figures: Record<string, number>) {
  for (const [row, value] of Object.entries(figures)) (table[row] ??= {})[column] = round(value);
}
for (const stage of stages) addColumn(String(stage.size), figuresOf(stage, stages[0]!));
if (evaluation) {
  const figures = {
    ...costOf(evaluation.cost, attempts),
    'Controller peak RSS, MiB': evaluation.controllerPeak,
  };
  addColumn(`and an Eval of ${attempts}`, figures);
}
console.log('By the number of Ready Rollouts. Nodes and sidecars are simulated.');
console.table(table);
for (const line of complaints) console.error(line);
