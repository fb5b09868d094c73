import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Contract } from '../../../graders/verilog/options.ts';
import { auditProgram } from '../../../graders/verilog/sandbox/audit.ts';

const contract: Contract = { top: 'top', ports: { input: { d: 8 }, output: { q: 1 }, inout: {} } };
const D = '.port_info 0 /INPUT 8 "d";';
const Q = '.port_info 1 /OUTPUT 1 "q";';

/** As Icarus 12 writes it, with an inner instance that has the top module's name and ports. */
const compiled = ({ ports = [D, Q], code = '', fileName = 'top.sv' }) => `#! /usr/bin/vvp
:vpi_module "/usr/lib/ivl/system.vpi";
S_0x1 .scope module, "top" "top" 2 1;
 .timescale -9 -12;
    ${ports.join('\n    ')}
S_0x2 .scope module, "top" "top" 2 8, 2 2 0, S_0x1;
    ${D}
    ${Q}
    ${code}
:file_names 2;
    "N/A";
    "${fileName}";
`;

const objectionTo = (parts: Parameters<typeof compiled>[0]) => {
  const audit = auditProgram(compiled(parts), contract);
  return audit.accepted ? undefined : audit.reason;
};

test.each([
  '%vpi_call/w 2 3 "$display", "error \\042$fopen\\042", $realtime {0 0 0};',
  '%vpi_call/w 2 3 "$dumpvars" {0 0 0};',
  '%vpi_func/s 2 3 "$ivl_enum_method$name", enum0x1, v0x1_0 {0 0 0};',
  'L_0x1 .sfunc 2 3 "$clog2", "v32v1", L_0x2;',
  'v0x1_0 .net *"_ivl_3", 63 0, L_0x1;  1 drivers',
])('accepts %s', (code) => {
  expect(objectionTo({ code })).toBeUndefined();
});

test.each([
  ['%vpi_func 2 3 "$fopen" 32, "x" {0 0 0};', 'uses $fopen,'],
  ['%vpi_func/r 2 3 "$table_model", "x" {0 0 0};', 'uses $table_model,'],
  ['%vpi_call/i 2 3 "$writememh", "x", v0x1 {0 0 0};', 'uses $writememh,'],
  ['%vpi_call 2 3 "$ivlh_file_open", "x" {0 0 0};', 'uses $ivlh_file_open,'],
  ['%vpi_call 2 3 "$finish_and_return", 0 {0 0 0};', 'uses $finish_and_return,'],
  ['L_0x1 .sfunc/e 2 3 "$fgetc", E_0x1, "v32v32", v0x1_0;', 'uses $fgetc,'],
  ['%vpi_call\t2 3 "$display" {0 0 0};', 'uses %vpi_,'],
  ['%vpi_call 2 3 "$display","x", "y" {0 0 0};', 'escaped identifier'],
  ['"a"b" 0,', 'escaped identifier'],
  ['"a\\" 0,', 'escaped identifier'],
])('refuses %s', (code, reason) => {
  expect(objectionTo({ code })).toContain(reason);
});

test.each<[string, string[], string | undefined]>([
  ['may come in any order', [Q, D], undefined],
  ['must all be there', [D], 'Module top lacks output q.'],
  ['must be the only ones', [D, Q, '.port_info 2 /INOUT 1 "x";'], 'Module top should not have inout x.'],
  [
    'keep their width',
    [D.replace('8', '9'), Q],
    'Module top lacks input [7:0] d and should not have input [8:0] d.',
  ],
  [
    'keep their direction',
    [D, Q.replace('OUTPUT', 'INPUT')],
    'Module top lacks output q and should not have input q.',
  ],
])('ports %s', (_name, ports, reason) => {
  expect(objectionTo({ ports })).toBe(reason);
});

test('refuses output that was cut short', () => {
  expect(auditProgram(compiled({}).slice(0, 200), contract)).toMatchObject({ accepted: false });
});

test('a reason stays short, however many names there are', () => {
  const calls = Array.from(
    { length: 999 },
    (_, index) => `%vpi_call 2 3 "$${index}${'x'.repeat(999)}" {0 0 0};`,
  );
  expect(objectionTo({ code: calls.join('\n') })?.length).toBeLessThan(400);
});

const hostileText = (...pieces: string[]) =>
  fc.string({ unit: fc.constantFrom('"', '\\', ',', ';', 'a', ...pieces) });

test('no file name reaches the simulator', async () => {
  const plain = auditProgram(compiled({}), contract);
  const fileNames = hostileText('\n', ':file_names 9;', ':vpi_module "x";', '%vpi_call 2 3 "$fopen"');
  const property = fc.property(fileNames, (fileName) => {
    expect(auditProgram(compiled({ fileName }), contract)).toEqual(plain);
  });
  await fc.assert(property, { seed: 1 });
  expect(plain).toMatchObject({ program: expect.stringMatching(/:file_names 2;\n("source";\n){2}$/) });
});

test('an unescaped identifier is accepted only if it cannot end its string early or late', async () => {
  const property = fc.property(hostileText('*'), fc.constantFrom(' 0,', ', "sb32"', ';'), (name, rest) => {
    const safe = !name.includes('"') && !name.endsWith('\\');
    expect(objectionTo({ code: `"${name}"${rest}` }) === undefined).toBe(safe);
  });
  await fc.assert(property, { seed: 1, numRuns: 2_000 });
});
