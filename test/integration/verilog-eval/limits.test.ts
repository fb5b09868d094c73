// The sandbox's steps run in this process, so that the test holds their clock.
import { resolve } from 'node:path';
import { afterEach, expect, jest, test } from '@jest/globals';
import { SHELLS } from '../../../graders/sandbox/process.ts';
import { judge, prepare } from '../../../graders/verilog/sandbox/bench.ts';
import { readDataset } from '../../../operator/tasks/verilog-eval/dataset.ts';
import { filesOf } from '../../fixtures/verilog/files.ts';
import { OWN_DATASET } from '../../support/verilog-eval.ts';

process.env.PATH = `${resolve('.local/icarus/bin')}:${process.env.PATH}`;

afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

test.each([
  [29_999, 'succeeded'],
  [30_000, 'timedOut'],
])('a simulation that takes %d ms has %s', async (elapsedMs, ending) => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate'] });
  const { testbench, reference } = (await readDataset(OWN_DATASET)).problems[0]!;
  const { bench }: any = await prepare({ testbench, reference, cpuSeconds: 20 });

  const run = SHELLS.run.bind(SHELLS);
  jest.spyOn(SHELLS, 'run').mockImplementation((words) => {
    if (words.includes('vvp')) queueMicrotask(() => jest.advanceTimersByTime(elapsedMs));
    return run(words);
  });
  const sources = filesOf({ 'sources/TopModule.sv': reference.replace('RefModule', 'TopModule') });
  expect(await judge({ bench, sources })).toMatchObject({ tally: { ending } });
});
