// make bench [ARGS='ROW...']: times Rollyard against floors that are measured in the same run.
import { writeFileSync } from 'node:fs';
import { images } from '../support/provider-pod.ts';
import { site } from '../support/site.ts';
import { browserRows } from './browser.ts';
import { cliRows } from './cli.ts';
import { dashboardRows } from './dashboard.ts';
import { evalRows } from './evals.ts';
import { startEcho } from './floor.ts';
import { percentile, type Pair, type Row } from './measure.ts';
import { officeRows } from './office.ts';
import { scaleRows } from './scale.ts';
import { scriptRows } from './script.ts';
import { startRows } from './starts.ts';
import { throughputRows } from './throughput.ts';
import { verilogEvalRows } from './verilog-eval.ts';
import { verilogRows } from './verilog.ts';
import { waysInRows } from './ways-in.ts';

const RESULTS_FILE = '.local/bench.json';
const round = (value: number) => Number(value.toPrecision(3));

const verdict = (ratio: number, target?: number) =>
  target === undefined ? '' : `${round(target)}: ${ratio <= target ? 'met' : 'MISSED'}`;

async function measure(row: Row) {
  // The first sample opens connections and fills caches, for the measure and its floor alike.
  if (row.samples > 1) await row.sample();
  const pairs: Pair[] = [];
  while (pairs.length < row.samples) pairs.push(await row.sample());
  const [times, floors] = [pairs.map(([ms]) => ms), pairs.map(([, ms]) => ms)];
  const ratio = percentile(times, 0.5) / percentile(floors, 0.5);
  const p90Ratio = percentile(times, 0.9) / percentile(floors, 0.5);
  return {
    measure: row.name,
    p50: round(percentile(times, 0.5)),
    p90: round(percentile(times, 0.9)),
    floor: row.floor,
    'floor p50': round(percentile(floors, 0.5)),
    ratio: round(ratio),
    target: verdict(ratio, row.target),
    ...(row.p90Target && { 'p90 ratio': round(p90Ratio), 'p90 target': verdict(p90Ratio, row.p90Target) }),
  };
}

const stopEcho = await startEcho(images().services);
const chosen = process.argv.slice(2);
const results: Record<string, object> = {};
try {
  for (const rowsOf of [
    startRows,
    throughputRows,
    cliRows,
    verilogRows,
    verilogEvalRows,
    browserRows,
    officeRows,
    scriptRows,
    waysInRows,
    evalRows,
    dashboardRows,
    scaleRows,
  ]) {
    for (const [key, row] of Object.entries(await rowsOf())) {
      if (chosen.length > 0 && !chosen.includes(key)) continue;
      console.error(`Measuring ${key}`);
      results[key] = await measure(row).finally(() => row.tidy?.());
      console.error(JSON.stringify(results[key]));
    }
    await site.tidy();
  }
  const unknown = chosen.filter((key) => !(key in results));
  if (unknown.length > 0) throw new Error(`There is no row ${unknown.join(', ')}: see docs/performance.md.`);
} finally {
  await Promise.all([stopEcho(), site.tidy()]);
}
console.log('Figures are in milliseconds, unless the measure names a unit.');
console.table(results);
writeFileSync(RESULTS_FILE, `${JSON.stringify(results, undefined, 2)}\n`);
process.exit(0);
