import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { planBuild } from '../../../graders/verilog/sandbox/build-plan.ts';
import { filesOf } from '../../fixtures/verilog/files.ts';

function plannedFiles(texts: Record<string, string>): string[] {
  const files = filesOf(
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [`sources/${name}`, text])),
  );
  return planBuild(files, 'top').files.map((path) => path.replace('sources/', ''));
}

const top = (body = '') => `module top; ${body} endmodule`;
const sub = 'module sub; endmodule';

test.each<[string, Record<string, string>, string[]]>([
  ['finds the top module under any name', { 'a/b.v': top() }, ['a/b.v']],
  ['looks past a lifetime', { 'a.sv': 'module automatic top; endmodule' }, ['a.sv']],
  ['finds nothing without the top module', { 'top.sv': sub, 'top.txt': top() }, []],
  ['ignores comments and strings', { 'a.sv': '// module top\n/* module top */ "\\" module top"' }, []],
  ['prefers the file that is named after a module', { 'old.sv': top(), 'top.sv': top() }, ['top.sv']],
  [
    'leaves out a testbench',
    { 'tb.sv': '`include "top.sv"\nmodule tb; top u(); endmodule', 'top.sv': top() },
    ['top.sv'],
  ],
  ['prefers it to a copy in a folder', { 'backup/top.sv': top(), 'top.sv': top() }, ['top.sv']],
  [
    'does not take a signal for a module',
    { 'a.sv': sub, 'top.sv': top('reg sub; initial sub <= !sub;') },
    ['top.sv'],
  ],
  ['leaves out an unused package', { 'p.sv': 'package p; endpackage', 'top.sv': top() }, ['top.sv']],
  ['puts a module after its user', { 'a.sv': sub, 'top.sv': top('sub u();') }, ['top.sv', 'a.sv']],
  [
    'puts packages before their users',
    {
      'top.sv': top('import p::*;'),
      'y.sv': 'package p; import q::*; endpackage',
      'z.sv': 'package q; endpackage',
    },
    ['z.sv', 'y.sv', 'top.sv'],
  ],
  ['puts a macro before its user', { 'top.sv': top('`M'), 'z.sv': `\`define M\n${sub}` }, ['z.sv', 'top.sv']],
  [
    'does not fetch a macro that its user defines',
    { 'a.sv': `\`define M\n${sub}`, 'top.sv': `\`define M\n${top('`M')}` },
    ['top.sv'],
  ],
  ['puts bare declarations first', { 'top.sv': top(), 'z.sv': 'typedef logic t;' }, ['z.sv', 'top.sv']],
  [
    'does not compile an included file twice',
    { 'a.sv': sub, 'top.sv': `\`include "a.sv"\n${top('sub u();')}` },
    ['top.sv'],
  ],
  [
    'does not compile a fragment of a testbench',
    { 'body.sv': 'initial;', 'tb.sv': 'module tb; `include "body.sv" endmodule', 'top.sv': top() },
    ['top.sv'],
  ],
  [
    'follows a header to the modules that it uses',
    { 'a.sv': sub, 'inc/body.inc': 'sub u();', 'top.sv': top('`include "body.inc"') },
    ['top.sv', 'a.sv'],
  ],
])('%s', (_name, texts, want) => {
  expect(plannedFiles(texts)).toEqual(want);
});

test('whatever the text, a plan ends and names each file at most once', async () => {
  const names = ['module top', 'module a', 'package b', 'module', 'top', 'a', 'b', '`define c', '`c'];
  const marks = ['`include "x.sv"', '`include "y.sv"', '`include "../.."', '"', '/*', '*/', '//', '\\', '\n'];
  const word = fc.constantFrom(...names, ...marks);
  const text = fc.array(word).map((words) => words.join(' '));
  const property = fc.property(fc.record({ 'x.sv': text, 'y.sv': text, 'z.v': text }), (texts) => {
    const planned = plannedFiles(texts);
    expect(Object.keys(texts).filter((name) => planned.includes(name))).toEqual(planned.toSorted());
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a string of megabytes does not overflow the matcher', () => {
  expect(plannedFiles({ 'top.sv': top(`"${'\\a'.repeat(4e6)}"`) })).toEqual(['top.sv']);
});
