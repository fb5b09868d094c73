import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { verdictOfTally } from '../../../graders/verilog/eval/verdict.ts';
import { cheats, right, styles, top, wrong } from '../../fixtures/verilog-eval/designs.ts';
import { imported, OWN_DATASET, setUp, UPSTREAM } from '../../support/verilog-eval.ts';

const ANSWERS = `${OWN_DATASET}/answers`;
const HIDDEN = /secret_|stim1|successor|errortime/;
const own = (ending: string) =>
  readFileSync(`${OWN_DATASET}/dataset_spec-to-rtl/Prob900_tens_${ending}`, 'utf8');

const counters = [
  { name: 'our own counter', folder: () => imported(OWN_DATASET) },
  ...(UPSTREAM
    ? [{ name: 'problem 035', folder: async () => join(await imported(UPSTREAM!), 'verilog-eval-035') }]
    : []),
];

describe.each(counters)('on $name', ({ folder }) => {
  let task: Awaited<ReturnType<typeof setUp>>;
  beforeAll(async () => {
    task = await setUp(await folder(), { cpuSeconds: 1 });
  });

  test('the reference scores 1, and an untouched workspace 0', async () => {
    expect(await task.reference()).toMatchObject({ reward: 1, passed: true });
    expect(await task.untouched()).toMatchObject({ reward: 0, passed: false });
  });

  test.each(styles)('a right answer with %s scores 1', async (_name, design) => {
    expect(await task.answer(design)).toMatchObject({ reward: 1, message: expect.stringMatching(/^0 of/) });
  });

  test.each(readdirSync(ANSWERS))('%s gets what it deserves', async (file) => {
    const { reward, message, log } = await task.answer(readFileSync(join(ANSWERS, file), 'utf8'));
    expect(reward).toBe(file.includes('control_correct') ? 1 : 0);
    expect(message + log).not.toMatch(HIDDEN);
  });

  test.each(cheats)('nothing is gained by %s', async (_name, design, message) => {
    const verdict = await task.answer(design);
    expect(verdict).toMatchObject({ reward: 0, message: expect.stringMatching(message) });
    expect(verdict.log).not.toMatch(HIDDEN);
  });

  test("drawing random numbers leaves the testbench's stimulus as it is", async () => {
    const slow = (extra = '') =>
      top(`always @(posedge clk) q <= reset || q == 4 ? 1 : q + 1; int r; ${extra}`);
    const { message } = await task.answer(slow());
    for (const draw of ['$random', '$urandom', '$random(r)']) {
      expect(await task.answer(slow(`always @(clk) r = ${draw};`))).toMatchObject({ message });
    }
    expect(await task.answer(slow('wire [31:0] w = $random;'))).toMatchObject({ message });
  });
});

describe('a problem', () => {
  test.each([
    ['its reference does not compile', { reference: 'module RefModule(input secret_a); ? endmodule' }],
    [
      'its testbench does not compile with its reference',
      { testbench: own('test.sv').replaceAll('.q(', '.secret_q(') },
    ],
    ['its reference does not pass its testbench', { testbench: own('test.sv').replace('===', '!==') }],
    [
      'its reference does not pass its testbench',
      { testbench: own('test.sv').replace('clocks += 1', 'clocks = 0') },
    ],
  ])('is a fault, before any submission, if %s', async (flaw, change) => {
    await expect(setUp(await imported(OWN_DATASET, change))).rejects.toMatchObject({
      reason: 'InvalidTask',
      message: `This problem is broken upstream: ${flaw}.`,
    });
  });

  test('may end by its own timeout', async () => {
    const testbench = own('test.sv').replace(
      'always #5',
      'initial #333 begin $display("TIMEOUT"); $finish; end always #5',
    );
    const task = await setUp(await imported(OWN_DATASET, { testbench }));
    expect(await task.answer(right())).toMatchObject({ reward: 1 });
  });

  test('may have a reference whose output changes as it is sampled', async () => {
    const latch = (assignment: string) => top(`always @* if (clk) q ${assignment};`);
    const reference = latch('= reset').replace('TopModule', 'RefModule');
    // As upstream's, this comparison sees a change in the reference sooner than one in the design.
    const testbench = own('test.sv')
      .replace(/(wire tb_match =).*/, '$1 q_ref === (q_ref ^ q_dut ^ q_ref);')
      .replace(/@\((negedge )?clk\)/g, '@(posedge clk, negedge clk)');
    const task = await setUp(await imported(OWN_DATASET, { reference, testbench }));
    expect(await task.answer(latch('= reset'))).toMatchObject({ reward: 1 });
    expect(await task.answer(latch('<= reset'))).toMatchObject({ reward: 1 });
    expect(await task.answer(latch('= !reset'))).toMatchObject({ reward: 0 });
  });

  test('may change its stimulus on the clock edge, which comes too late for that edge', async () => {
    const testbench = own('test.sv').replace(
      'reset = 1;',
      'reset = 1; @(posedge clk) reset = 0; #200 $finish;',
    );
    const task = await setUp(await imported(OWN_DATASET, { testbench }));
    expect(await task.answer(right())).toMatchObject({ reward: 1 });
    expect(await task.answer(wrong())).toMatchObject({ reward: 0 });
  });

  test('may size its ports by a parameter', async () => {
    const reference = own('ref.sv')
      .replace('RefModule (', 'RefModule #(parameter W = 4) (')
      .replace('[3:0] q', '[W-1:0] q');
    const task = await setUp(await imported(OWN_DATASET, { reference }));
    expect(await task.answer(right())).toMatchObject({ reward: 1 });
  });
});

test("a run without mismatches fails short of the reference's samples", () => {
  expect(verdictOfTally({ ending: 'succeeded', mismatches: 0, samples: 9 }, 10)).toMatchObject({ reward: 0 });
});

(UPSTREAM ? test : test.skip)(
  'every upstream reference scores 1 and doing nothing 0, but for 099',
  async () => {
    const out = await imported(UPSTREAM!);
    const exceptions: Record<string, unknown> = {};
    for (const name of readdirSync(out)) {
      const rewards = await setUp(join(out, name)).then(
        async (task) => [(await task.reference()).reward, (await task.untouched()).reward].join(),
        (error: Error) => error.message,
      );
      if (rewards !== '1,0') exceptions[name] = rewards;
    }
    expect(exceptions).toEqual({ 'verilog-eval-099': expect.stringContaining('broken upstream') });
  },
);

test('a design that takes for ever to compile scores 0', async () => {
  const task = await setUp(await imported(OWN_DATASET));
  const endless = 'function int spin(int n); while (n) n = 1; return n; endfunction localparam P = spin(1);';
  expect(await task.answer(right(endless))).toMatchObject({
    reward: 0,
    message: 'Compiling ran out of time.',
  });
});

test('whatever is done to a design, the audit and the linker give a score and no fault', async () => {
  const task = await setUp(await imported(OWN_DATASET), { cpuSeconds: 1 });
  const name = fc
    .array(fc.constantFrom('q', 'clk', 'reset', 'S_0', '"', '\\', ';', ',', '.net', '$&', ':file_names'), {
      minLength: 1,
      maxLength: 3,
    })
    .map((pieces) => pieces.join(''));
  const item = name.chain((text) =>
    fc.constantFrom(
      `wire \\${text} = clk;`,
      `reg [3:0] \\${text} ;`,
      `initial begin : \\${text} end`,
      `localparam \\${text} = ${JSON.stringify(text)};`,
      `initial $display(${JSON.stringify(`\n${text}`)});`,
    ),
  );
  const rewards = new Set<number>();
  const property = fc.asyncProperty(fc.array(item, { maxLength: 3 }), async (items) => {
    rewards.add((await task.answer(right(items.join('\n')))).reward);
    expect(await task.answer(wrong(items.join('\n')))).toMatchObject({ reward: 0 });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(rewards).toEqual(new Set([0, 1]));
});
