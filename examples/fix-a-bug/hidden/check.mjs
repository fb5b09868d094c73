import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import cases from './cases.json' with { type: 'json' };

// This runs in the arena, beside the submission, which gets the question and never the answer.
const ASK = `
const { merge } = await import('./src/merge.mjs');
console.log('\\n' + JSON.stringify(merge(JSON.parse(process.argv[1]))));`;

const subscores = cases.map(({ name, bookings, merged }) => {
  const { stdout } = spawnSync('untrusted', ['node', '-e', ASK, JSON.stringify(bookings)], {
    encoding: 'utf8',
  });
  return { name, value: Number(stdout.endsWith(`\n${JSON.stringify(merged)}\n`)) };
});

const right = subscores.filter(({ value }) => value === 1).length;
const verdict = {
  reward: Number(right === cases.length),
  message: `${right} of ${cases.length} are right.`,
  subscores,
};
writeFileSync(process.env.ROLLYARD_VERDICT, JSON.stringify(verdict));
