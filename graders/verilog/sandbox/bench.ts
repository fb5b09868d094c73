// Runs VerilogEval's testbenches as they are, against designs that were compiled apart from them.
import { join } from 'node:path';
import { runLimited } from '../../sandbox/process.ts';
import { inScratchFolder, readIfPresent } from '../../sandbox/scratch.ts';
import {
  DESIGN,
  REFERENCE,
  TIMESCALE,
  TURNS,
  type Bench,
  type Judgement,
  type Preparation,
  type Problem,
  type Tally,
  type Trial,
} from '../eval/steps.ts';
import type { Contract } from '../options.ts';
import { SIMULATE_WALL_MS } from '../steps.ts';
import { compileAndAudit, runCompiler } from './compile.ts';
import { SIZE_LIMITS } from './limits.ts';
import { link, socketModule, withOwnLabels } from './link.ts';
import { portsIn, rootScope } from './program-text.ts';

const PROGRAM_FILE = 'bench.vvp';
const TALLY_FILE = 'tally';

// A design cannot open a file, and none of its code runs while this one is open.
const REPORTER = `
module reporter;
  tb tb();
  integer file;
  final begin
    file = $fopen("${TALLY_FILE}", "w");
    $fwrite(file, "%0d %0d", tb.stats1.errors, tb.stats1.clocks);
    $fclose(file);
  end
endmodule
`;

/** What a design's calls become, where they would act on the testbench too. */
const STAND_INS: Record<string, string> = {
  // A generator of its own: drawing from the testbench's would let a design choose its stimulus.
  $random: '$mti_random',
  $urandom: '$mti_random',
  // Ending on the last sample would cut its comparison short.
  $finish: '$fatal',
  $stop: '$fatal',
};
const CALL = /((?:%vpi_|\.sfunc)[a-z/]* \d+ \d+ ")([^"\n]*)/g;

export async function prepare({ testbench, reference, cpuSeconds }: Problem): Promise<Preparation> {
  const model = await compileTrusted(reference, REFERENCE);
  if (model === undefined) return { sound: false, flaw: 'its reference does not compile' };
  const ports = portsOf(model);

  const sockets = [REFERENCE, DESIGN].map((top) => socketModule({ top, ports }));
  const frame = await compileTrusted([testbench, ...sockets, REPORTER].join('\n'), 'reporter');
  if (frame === undefined) return { sound: false, flaw: 'its testbench does not compile with its reference' };

  // Going first keeps a module ahead of stimulus that changes on its clock edge. But a reference whose
  // output follows the clock at once then changes just before a sample, and passes only if it goes last.
  for (const turn of TURNS) {
    // The reference is connected just as a design is, so that neither wins a race that the other loses.
    const linked = link(withOwnLabels(frame), REFERENCE, withOwnLabels(model), REFERENCE, turn);
    if ('objection' in linked) throw new Error(`the reference cannot be connected. ${linked.objection}`);

    const bench = { contract: { top: DESIGN, ports }, program: linked.program, turn, cpuSeconds };
    const tally = await simulate(bench, model, REFERENCE);
    if (tally.ending === 'timedOut') throw new Error('the reference ran out of time');
    if (tally.ending === 'succeeded' && tally.mismatches === 0 && tally.samples > 0)
      return { sound: true, bench, samples: tally.samples };
  }
  return { sound: false, flaw: 'its reference does not pass its testbench' };
}

export async function judge({ bench, sources }: Trial): Promise<Judgement> {
  const compiled = await compileAndAudit({ contract: bench.contract, sources }, TIMESCALE);
  const tally: Tally = compiled.accepted
    ? await simulateConfined(bench, compiled.program)
    : { ending: 'refused', reason: compiled.reason };
  return { diagnostics: compiled.diagnostics, tally };
}

async function simulateConfined(bench: Bench, design: string): Promise<Tally> {
  // It draws from the testbench's generator too, and Icarus has nothing to stand in for it.
  if ([...design.matchAll(CALL)].some(([, , name]) => name === '$urandom_range'))
    return { ending: 'refused', reason: 'The design uses $urandom_range, which is not allowed.' };
  const confined = design.replace(CALL, (_, call: string, name: string) => call + (STAND_INS[name] ?? name));
  return simulate(bench, confined, DESIGN);
}

/** Drops the compiler's messages, which quote hidden files. */
async function compileTrusted(source: string, top: string): Promise<string | undefined> {
  const build = { files: ['trusted.sv'], includeFolders: [], top, timescale: TIMESCALE };
  const { ending, output, compiled } = await runCompiler(
    new Map([['trusted.sv', Buffer.from(source)]]),
    build,
  );
  // Only a complaint about the source blames the problem. Anything else is the toolchain's failure.
  if (compiled === undefined && !/^trusted\.sv:|^error: /m.test(output))
    throw new Error(`the compiler ${ending === 'timedOut' ? 'ran out of time' : 'did not run'}`);
  return compiled;
}

function portsOf(model: string): Contract['ports'] {
  const ports = portsIn(rootScope(model, REFERENCE));
  const widths = (wanted: string): Record<string, number> =>
    Object.fromEntries(
      ports.filter(({ direction }) => direction === wanted).map(({ name, width }) => [name, width]),
    );
  return { input: widths('input'), output: widths('output'), inout: widths('inout') };
}

async function simulate({ program, turn, cpuSeconds }: Bench, design: string, top: string): Promise<Tally> {
  const linked = link(program, DESIGN, design, top, turn);
  if ('objection' in linked) return { ending: 'refused', reason: linked.objection };

  return inScratchFolder(new Map([[PROGRAM_FILE, Buffer.from(linked.program, 'latin1')]]), async (folder) => {
    const { ending } = await runLimited({
      argv: ['vvp', '-n', PROGRAM_FILE, '-none'],
      cwd: folder,
      limits: { ...SIZE_LIMITS, cpuSeconds, wallMs: SIMULATE_WALL_MS },
      output: 'discard',
    });
    // What a killed or crashed simulator leaves behind proves nothing.
    if (ending !== 'succeeded') return { ending };
    const counts = /^(\d+) (\d+)$/.exec(readIfPresent(join(folder, TALLY_FILE), 'utf8') ?? '');
    return counts
      ? { ending, mismatches: Number(counts[1]), samples: Number(counts[2]) }
      : { ending: 'failed' };
  });
}
