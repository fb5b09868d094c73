import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import type { Rollout } from '../../operator/api/rollout.ts';
import { exec, logIn } from '../../operator/tools/ssh/connection.ts';
import { write } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { apiFloor } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const UPSTREAM = process.env.ROLLYARD_VERILOG_EVAL;
const [DATASET, TASK] = UPSTREAM
  ? [UPSTREAM, 'verilog-eval-035']
  : ['test/fixtures/verilog-eval', 'verilog-eval-900'];

// Timed inside the pod, so that ssh adds nothing to the floor.
const BARE_RUN = `cd /workspace; start=$EPOCHREALTIME
iverilog -g2012 -s tb -o bare test.sv ref.sv sources/TopModule.sv && vvp -n bare -none > bare.log &&
  echo $start $EPOCHREALTIME`;

async function bareRunMs({ metadata }: Rollout) {
  const client = await logIn(await site.gateway.tunnel(metadata, 'ssh'));
  const [, output] = await timed(async () => text(await exec(client, BARE_RUN))).finally(() => client.end());
  const [start, end] = output.split(' ').map(Number);
  if (!start || !end) throw new Error('The bare run failed.');
  return (end - start) * 1000;
}

async function importAndSync() {
  const out = mkdtempSync(join(tmpdir(), 'rollyard-bench-'));
  const read = (path: string) => readFileSync(join(out, TASK, path), 'utf8');
  try {
    await execa('rollyard', ['import', 'verilog-eval', DATASET, '--out', out]);
    await execa('rollyard', ['-n', site.namespace, 'sync', join(out, TASK)]);
    await site.kubectl(['label', '--overwrite', 'rytask', TASK, 'made-by=test']);
    return {
      'sources/TopModule.sv': read('solution/sources/TopModule.sv'),
      'test.sv': read('hidden/test.sv'),
      'ref.sv': read('hidden/ref.sv'),
    };
  } finally {
    rmSync(out, { recursive: true });
  }
}

export async function verilogEvalRows(): Promise<Record<string, Row>> {
  const files = await importAndSync();
  const { submit, withRollout } = await poolsFor(TASK);
  const echo = await apiFloor();

  return {
    'verilog-eval-grade': {
      name: `Submit to reward: ${TASK}`,
      floor: 'API floor + 3 × (iverilog and vvp)',
      target: 1,
      samples: 15,
      sample: () =>
        withRollout(async (ready) => {
          await write(ready, files);
          const floor = (await timed(echo))[0] + 3 * (await bareRunMs(ready));
          const [ms, { status }] = await timed(() => submit(ready));
          if (status.reward !== 1) throw new Error(`The reference did not score 1: ${status.message}`);
          return [ms, floor];
        }),
    },
  };
}
