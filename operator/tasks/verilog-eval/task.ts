import { stringify } from 'yaml';
import { DESIGN, REFERENCE } from '../../../graders/verilog/eval/steps.ts';
import { FORMAT_VERSIONS } from '../../api/formats.ts';
import { SETTINGS_FILE } from '../layout.ts';
import type { Problem } from './dataset.ts';

const SUITE = 'verilog-eval';
const ANSWER = `sources/${DESIGN}.sv`;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const HEADER = new RegExp(`\\bmodule\\s+${DESIGN}\\b[^;]*;`);

/** Opens each `task.yaml`, and marks the folders that another import may replace. A copy has another name. */
export function markOf(name: string): string {
  return `# Written by \`rollyard import verilog-eval\` as ${name}.`;
}

export interface ImportedTask {
  name: string;
  /** Text by path. */
  files: Record<string, string>;
}

export function taskOf({ id, prompt, reference, testbench }: Problem, licence?: string): ImportedTask {
  const solution = reference.replaceAll(new RegExp(`\\b${REFERENCE}\\b`, 'g'), DESIGN);
  const header = HEADER.exec(solution.replace(COMMENT, ''))?.[0];
  if (!header) throw new Error(`${id}_ref.sv does not declare module ${REFERENCE}.`);
  if (!/\bmodule\s+tb\b/.test(testbench) || !testbench.includes('stats1'))
    throw new Error(
      `${id}_test.sv is no VerilogEval testbench: expected module tb, with its counts in stats1.`,
    );

  const name = `${SUITE}-${/\d+/.exec(id)?.[0].padStart(3, '0')}`;
  const settings = {
    version: FORMAT_VERSIONS['task folder'],
    environment: 'verilog',
    labels: { 'rollyard.dev/suite': SUITE },
    prompt: `${prompt.trim()}\n\n${instructions(header)}`,
    grader: { name: SUITE, options: { testbench: 'test.sv', reference: 'ref.sv' } },
  };
  const origin = `# From ${id} of VerilogEval (https://github.com/NVlabs/verilog-eval), under its MIT licence.`;
  return {
    name,
    files: {
      [SETTINGS_FILE]: `${markOf(name)}\n${origin}\n${stringify(settings, { lineWidth: 0 })}`,
      // With no module in it, an untouched workspace fails whatever the testbench overlooks.
      [`visible/${ANSWER}`]: `// Write module ${DESIGN} here.\n`,
      'hidden/test.sv': testbench,
      'hidden/ref.sv': reference,
      [`solution/${ANSWER}`]: solution,
      ...(licence && { LICENSE: licence }),
    },
  };
}

/** Gives the reference's ports, since some upstream prompts list theirs wrongly or not at all. */
function instructions(header: string): string {
  const ports = header.replace(/\b(?:reg|logic|wire)\b */g, '').replace(/\s*=[^,)\n]*(?=[^#(]*$)/g, '');
  return `Write your answer in \`/workspace/${ANSWER}\`. Whatever is said above, the module must have
exactly these ports, in any order. Outputs may be \`reg\` or \`logic\`.

${ports.replace(/^/gm, '    ')}

How it is graded:

- Only \`sources/\` is graded. Icarus Verilog 12 compiles it as SystemVerilog (\`-g2012\`). You may
  add modules, packages and headers there; files that \`${DESIGN}\` does not use are left out.
- A hidden testbench compares the outputs with a reference's, and every sample must match.
  Samples are 5 ps apart and the default time unit is 1 ps, so use no delays.
- A design that opens, reads or writes files (\`$fopen\`, \`$readmemh\` and the like), calls
  \`$urandom_range\` or a non-standard system task, or drives its own inputs is refused. Printing is
  allowed. A design fails if it ends the simulation, or takes over 5 s of CPU time to compile or
  20 s to simulate.

Icarus (\`iverilog\`, \`vvp\`) and Verilator are installed, so you can test it yourself.
`;
}
