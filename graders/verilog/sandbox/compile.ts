import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Files } from '../../../operator/api/submission.ts';
import { runLimited, type Run } from '../../sandbox/process.ts';
import { inScratchFolder, readIfPresent } from '../../sandbox/scratch.ts';
import type { Contract } from '../options.ts';
import { COMPILE_WALL_MS, SOURCES, type Compilation, type Design } from '../steps.ts';
import { auditProgram } from './audit.ts';
import { planBuild, type BuildPlan } from './build-plan.ts';
import { SIZE_LIMITS } from './limits.ts';
import { declarePorts } from './ports.ts';
import { tidySources } from './source-tree.ts';

const COMPILE_CPU_SECONDS = 5;
/** The limit kills a stage of the compiler and not its driver, so only the shell between them tells of it. */
const STAGE_OUT_OF_CPU = /^CPU time limit exceeded/m;
const OUTPUT_FILE = 'design.vvp';
const COMMAND_FILE = 'options.f';

export interface Build extends BuildPlan {
  top: string;
  /**
   * The default for files with no timescale. It also keeps the simulation's precision at least this
   * fine, whatever the design declares, so that a testbench can always express its delays.
   */
  timescale: string;
}

type Compiled =
  Extract<Compilation, { accepted: false }> | { accepted: true; diagnostics: string; program: string };

/** Leaves the program in a file, for a later step. */
export async function compile(design: Design): Promise<Compilation> {
  const compiled = await compileAndAudit(design, '1ns/1ps');
  if (!compiled.accepted) return compiled;
  const programPath = join(tmpdir(), `${randomUUID()}.vvp`);
  writeFileSync(programPath, lengthenPackageNames(compiled.program), 'latin1');
  return { accepted: true, diagnostics: compiled.diagnostics, programPath };
}

export async function compileAndAudit({ contract, sources }: Design, timescale: string): Promise<Compiled> {
  const { top } = contract;
  const files = tidySources(sources);
  const plan = planBuild(files, top);
  if (plan.files.length === 0) {
    const reason = `No .sv or .v file in ${SOURCES}/ declares module ${top}.`;
    return { accepted: false, diagnostics: '', reason };
  }

  const { ending, output: diagnostics, compiled } = await runCompiler(files, { ...plan, top, timescale });
  if (compiled === undefined) {
    const reason =
      ending === 'timedOut' || STAGE_OUT_OF_CPU.test(diagnostics)
        ? 'Compiling ran out of time.'
        : 'The design does not compile.';
    return { accepted: false, diagnostics, reason };
  }

  return { ...auditProgram(compiled, contract), diagnostics };
}

/** Gives the program of a module that has the ports and nothing else. */
export async function compileEmpty(contract: Contract): Promise<string> {
  const source = `module ${contract.top}(${declarePorts(contract.ports).join(', ')});\nendmodule\n`;
  const compilation = await compile({
    contract,
    sources: new Map([[`${SOURCES}/empty.sv`, Buffer.from(source)]]),
  });
  if (!compilation.accepted) throw new Error(`an empty module does not compile: ${compilation.diagnostics}`);
  return compilation.programPath;
}

/** The first run of this code is several times slower, and a toolchain that is broken keeps its pod from being warm. */
export async function rehearseCompiling(): Promise<void> {
  rmSync(await compileEmpty({ top: 'top', ports: { input: { a: 1 }, output: { b: 8 }, inout: {} } }));
}

export function runCompiler(files: Files, build: Build): Promise<Run & { compiled: string | undefined }> {
  const commands = Buffer.from(`+timescale+${build.timescale}\n`);
  return inScratchFolder(new Map([...files, [COMMAND_FILE, commands]]), async (folder) => {
    const run = await runLimited({
      argv: compilerArgv(build),
      cwd: folder,
      limits: { ...SIZE_LIMITS, cpuSeconds: COMPILE_CPU_SECONDS, wallMs: COMPILE_WALL_MS },
      output: 'keep',
    });
    // Icarus exits with its count of errors, which wraps around to 0.
    const compiled =
      run.ending === 'succeeded' ? readIfPresent(join(folder, OUTPUT_FILE), 'latin1') : undefined;
    return { ...run, compiled };
  });
}

/** cocotb 2.0 aborts on a package with a one-letter name. By now, nothing refers to it by name. */
function lengthenPackageNames(program: string): string {
  return program.replace(/^(S_\w+ \.scope package, ".)"/gm, '$1_"');
}

function compilerArgv({ files, includeFolders, top }: Build): string[] {
  return [
    'iverilog',
    '-g2012',
    '-gsupported-assertions',
    '-grelative-include',
    `-c${COMMAND_FILE}`,
    `-o${OUTPUT_FILE}`,
    `-s${top}`,
    ...includeFolders.map((folder) => `-I${folder}`),
    ...files,
  ];
}
