// make bench [ARGS='ROW...']: times Rollyard against floors that are measured in the same run.
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { site } from '../support/site.ts';
import { startEcho } from './floor.ts';
import { percentile, type Pair, type Row } from './measure.ts';
import { rows } from './rows.ts';

const RESULTS_FILE = '.local/bench.json';
const round = (value: number) => Number(value.toPrecision(3));

async function measure(row: Row) {
  // The first sample opens connections and fills caches, for the measure and its floor alike.
  await row.sample();
  const pairs: Pair[] = [];
  while (pairs.length < row.samples) pairs.push(await row.sample());
  const [times, floors] = [pairs.map(([ms]) => ms), pairs.map(([, ms]) => ms)];
  const ratio = percentile(times, 0.5) / percentile(floors, 0.5);
  return {
    measure: row.name,
    'p50 ms': round(percentile(times, 0.5)),
    'p90 ms': round(percentile(times, 0.9)),
    floor: row.floor,
    'floor p50 ms': round(percentile(floors, 0.5)),
    ratio: round(ratio),
    target: row.target === undefined ? '' : `${row.target}: ${ratio <= row.target ? 'met' : 'MISSED'}`,
  };
}

const stopEcho = await startEcho(site, parse(readFileSync('.local/images.yaml', 'utf8')).images.services);
const results: Record<string, object> = {};
try {
  const all = await rows();
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
  for (const key of chosen) {
    if (!all[key]) throw new Error(`There is no row "${key}". The rows: ${Object.keys(all).join(', ')}.`);
    console.error(`Measuring ${key}`);
    results[key] = await measure(all[key]);
  }
} finally {
  await Promise.all([stopEcho(), site.tidy()]);
}
console.table(results);
writeFileSync(RESULTS_FILE, `${JSON.stringify(results, undefined, 2)}\n`);
process.exit(0);
