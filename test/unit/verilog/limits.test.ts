// The limits that each step puts on its program, with shell scripts in place of the toolchain.
import { chmodSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { simulate } from '../../../graders/verilog/sandbox/cocotb.ts';
import { compile } from '../../../graders/verilog/sandbox/compile.ts';
import { podTemplate } from '../../../operator/controllers/pod/template.ts';
import { filesOf } from '../../fixtures/verilog/files.ts';
import { folderWith } from '../../support/folders.ts';
import { environment } from '../../support/objects.ts';

const { PATH } = process.env;
afterEach(() => {
  jest.useRealTimers();
  process.env.PATH = PATH;
});

const contract = { top: 'top', ports: { input: {}, output: {}, inout: {} } };
const compiling = () =>
  compile({ contract, sources: filesOf({ 'sources/top.sv': 'module top; endmodule' }) });
const simulating = () =>
  simulate({
    programPath: `${folderWith()}/program`,
    testbench: { contract, hidden: new Map(), path: 'tb.py', seed: 0, argsJson: '{}', cpuSeconds: 7 },
    tests: ['a'],
  });

describe.each([
  {
    program: 'iverilog',
    step: compiling,
    cpuSeconds: 5,
    wallSeconds: 10,
    failed: { accepted: false, reason: 'The design does not compile.' },
    timedOut: { accepted: false, reason: 'Compiling ran out of time.' },
  },
  {
    program: 'vvp',
    step: simulating,
    cpuSeconds: 7,
    wallSeconds: 30,
    failed: { ending: 'failed' },
    timedOut: { ending: 'timedOut' },
  },
])('$program', ({ program, step, cpuSeconds, wallSeconds, failed, timedOut }) => {
  /** The clock moves on by this much as the program starts, and then stands still. */
  function runAs(script: string, elapsedMs = 0) {
    const bin = folderWith({ [program]: `#!/bin/bash\n${script}` });
    chmodSync(`${bin}/${program}`, 0o755);
    process.env.PATH = `${bin}:${PATH}`;
    jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate'] });
    const outcome = step();
    jest.advanceTimersByTime(elapsedMs);
    return outcome;
  }

  test(`is killed after ${wallSeconds} s, and no sooner`, async () => {
    expect(await runAs('exit 1', wallSeconds * 1000 - 1)).toMatchObject(failed);
    expect(await runAs('sleep 999', wallSeconds * 1000)).toMatchObject(timedOut);
  });

  test(`has ${cpuSeconds} s of CPU, 256 MiB of address space and files of 16 MiB`, async () => {
    const seen = `${folderWith()}/limits`;
    await runAs(`echo $(ulimit -t) $(($(ulimit -v) / 1024)) $(($(ulimit -f) / 1024)) > ${seen}`);
    expect(readFileSync(seen, 'utf8')).toBe(`${cpuSeconds} 256 16\n`);
  });
});

test("the image keeps a step's files on a volume of 64 MiB, where a write fails and evicts nobody", () => {
  const [, folder] = /^ENV TMPDIR=(.*)/m.exec(readFileSync('env-images/verilog/Dockerfile', 'utf8'))!;
  const { containers, volumes } = podTemplate(environment(), {
    graderImage: 'grader',
    publicKey: '',
    gatewayHost: '',
  }).spec;
  const { volumeMounts } = containers.find(({ name }) => name === 'sandbox')!;
  const { name } = volumeMounts!.find(({ mountPath }) => mountPath === folder)!;
  expect(volumes).toContainEqual({ name, emptyDir: { medium: 'Memory', sizeLimit: '64Mi' } });
});
