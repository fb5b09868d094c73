// Starts cocotb as its runner would, without the runner's own Python process.
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runLimited, type Command, type Run } from '../../sandbox/process.ts';
import { inScratchFolder, readIfPresent } from '../../sandbox/scratch.ts';
import {
  IMPORT_WALL_MS,
  SIMULATE_WALL_MS,
  type Inspection,
  type Simulation,
  type Testbench,
  type TestResult,
  type TestRun,
} from '../steps.ts';
import { parseResults, summariseTraceback } from './cocotb-reports.ts';
import { compileEmpty } from './compile.ts';
import { SIZE_LIMITS } from './limits.ts';

/** A virtual environment that env-images/verilog/Dockerfile makes. */
const COCOTB_HOME = '/opt/cocotb';
const RESULTS_FILE = '.results.xml';

export async function simulate(run: TestRun): Promise<Simulation> {
  // The design's prints are mixed with tracebacks that quote the testbench, so neither is kept.
  const { ending, results } = await runCocotb(run, SIMULATE_WALL_MS, 'discard');
  return ending === 'succeeded' ? { ending, results } : { ending };
}

/** Loads the testbench beside an empty module and selects no test, so cocotb reports each as skipped. */
export async function inspect(testbench: Testbench): Promise<Inspection> {
  const run = { programPath: await compileEmpty(testbench.contract), testbench, tests: [] };
  const { ending, output, results } = await runCocotb(run, IMPORT_WALL_MS, 'keep');
  if (results.length > 0) return { imported: true, tests: results.map(({ name }) => name) };

  const cause =
    ending === 'timedOut' ? 'it ran out of time' : summariseTraceback(output, basename(testbench.path));
  if (cause === undefined) throw new Error('the simulator did not start cocotb');
  return { imported: false, cause };
}

async function runCocotb(
  run: TestRun,
  wallMs: number,
  output: Command['output'],
): Promise<Run & { results: TestResult[] }> {
  const { programPath, testbench } = run;
  try {
    return await inScratchFolder(testbench.hidden, async (folder) => {
      const finished = await runLimited({
        // -n makes $stop finish rather than prompt, and -none turns the dumper off.
        argv: ['vvp', '-n', `-M${COCOTB_HOME}/libs`, '-mlibcocotbvpi_icarus', programPath, '-none'],
        cwd: folder,
        env: cocotbVariables(run, folder),
        limits: { ...SIZE_LIMITS, cpuSeconds: testbench.cpuSeconds, wallMs },
        output,
      });
      // What a killed or crashed simulator leaves behind proves nothing.
      const xml =
        finished.ending === 'succeeded' ? readIfPresent(join(folder, RESULTS_FILE), 'utf8') : undefined;
      return { ...finished, results: xml === undefined ? [] : parseResults(xml) };
    });
  } finally {
    rmSync(programPath, { force: true });
  }
}

function cocotbVariables({ testbench, tests }: TestRun, folder: string): Record<string, string> {
  const module = basename(testbench.path, '.py');
  return {
    LIBPYTHON_LOC: `${COCOTB_HOME}/libpython.so`,
    PYGPI_PYTHON_BIN: `${COCOTB_HOME}/bin/python`,
    PYTHONPATH: join(folder, dirname(testbench.path)),
    PYTHONDONTWRITEBYTECODE: '1',
    // Otherwise the order of a set of strings, and so the stimulus, could differ for one seed.
    PYTHONHASHSEED: '0',
    COCOTB_TOPLEVEL: testbench.contract.top,
    COCOTB_TEST_MODULES: module,
    COCOTB_TEST_FILTER: `^${module}\\.(${tests.map((name) => RegExp.escape(name)).join('|')})$`,
    COCOTB_RESULTS_FILE: join(folder, RESULTS_FILE),
    COCOTB_RANDOM_SEED: String(testbench.seed),
    ROLLYARD_ARGS: testbench.argsJson,
  };
}
