import { readFileSync } from 'node:fs';
import { logIn, runInWorkspace } from '../../operator/tools/ssh/connection.ts';
import { write } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { cpuShareOf, pssOf } from './footprint.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const TASK = 'simple-counter';
const IDLE_BUDGET = { mib: 100, percent: 0.2 };
const read = (path: string) => readFileSync(`tasks/${TASK}/${path}`, 'utf8');

const RUNNER = `
from pathlib import Path
from cocotb_tools.runner import get_runner

def test_design():
    runner = get_runner("icarus")
    runner.build(sources=[Path("sources/simple_counter.sv")], hdl_toplevel="simple_counter", timescale=("1ns", "1ps"))
    runner.test(hdl_toplevel="simple_counter", test_module="test_hidden")
`;

export async function verilogRows(): Promise<Record<string, Row>> {
  const { warm, quiet, submit, withRollout } = await poolsFor(TASK);

  async function warmPod() {
    await quiet();
    return (await site.podsOf(warm))[0]!;
  }

  return {
    grade: {
      name: `Submit to reward: ${TASK}`,
      floor: 'pytest with cocotb',
      target: 0.5,
      samples: 10,
      sample: () =>
        withRollout(async (ready) => {
          await write(ready, {
            'sources/simple_counter.sv': read('solution/sources/simple_counter.sv'),
            'test_hidden.py': read('hidden/tests/test_simple_counter_hidden.py') + RUNNER,
          });
          const client = await logIn(await site.gateway.tunnel(ready.metadata, 'ssh'));
          const [floor] = await timed(() => runInWorkspace(client, 'pytest', 'pytest -q test_hidden.py'));
          const [ms, { status }] = await timed(() => submit(ready));
          if (status.reward !== 1) throw new Error(`The reference did not score 1: ${status.message}`);
          return [ms, floor];
        }),
    },

    'idle-memory': {
      name: 'PSS of a warm Verilog pod, in MiB',
      floor: 'the budget',
      target: 1,
      samples: 1,
      sample: async () => [pssOf(await warmPod()), IDLE_BUDGET.mib],
    },

    'idle-cpu': {
      name: 'CPU of a warm Verilog pod, in percent of a core',
      floor: 'the budget',
      target: 1,
      samples: 1,
      sample: async () => [100 * (await cpuShareOf(await warmPod())), IDLE_BUDGET.percent],
    },
  };
}
