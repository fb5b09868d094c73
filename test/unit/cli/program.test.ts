import { expect, test } from '@jest/globals';
import { build } from 'esbuild';
import * as fc from 'fast-check';
import { expectedAfter } from '../../../operator/cli/completion.ts';
import { program } from '../../../operator/cli/program.ts';
import { nearest } from '../../../operator/cli/suggest.ts';
import { commandsBelow, parseOnly } from '../../support/commands.ts';

const paths = commandsBelow(program())
  .map((command) => command.path())
  .filter((path) => path !== 'rollyard complete');

// The examples are in the generated reference, whose commands manual.test.ts parses.
test.each(paths)('`%s --help` has an example', (path) => {
  expect(parseOnly([...path.split(' ').slice(1), '--help']).help).toMatch(/\nExamples:\n {2}# .+\n {2}\S/);
});

test('nothing but commander and the command table loads before a command runs', async () => {
  const { metafile } = await build({
    entryPoints: ['operator/cli/main.ts'],
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    packages: 'external',
    plugins: [
      {
        name: 'static-imports',
        setup: (bundler) =>
          bundler.onResolve({ filter: /./ }, ({ kind }) => ({ external: kind === 'dynamic-import' })),
      },
    ],
  });
  const loaded = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ kind, path }) => kind === 'import-statement' && !path.startsWith('operator/cli/program'));
  expect(new Set(loaded.map(({ path }) => path))).toEqual(new Set(['commander', 'package.json']));
});

test.each([
  ['logs rollout.rollyard.dev/a', ['a']],
  ['logs ryro/a', ['a']],
  ['results eval/a ryeval/b', ['a', 'b']],
  ['validate task/a b', [['a', 'b']]],
  ['validate', [[]]],
  ['cancel eval/a', ['eval/a']],
  ['ssh a -- rollout/b -l', ['a', ['rollout/b', '-l']]],
])('%s', (line, args) => {
  expect(parseOnly(line.split(' ')).args).toEqual(args);
});

test.each([
  ['rnu', /Did you mean run\? See `rollyard --help`/],
  ['run a --seeed 1', /Did you mean --seed\? See `rollyard run --help`/],
  ['submit ', /Expected a name/],
  ['cancel eval/', /Expected a name/],
  ['ui --port 65536', /at most 65535/],
  ['run a --judge haiku', /PROVIDER\/MODEL/],
  ['run a --max-steps 0', /above 0/],
  ['import verilog-eval a', /--out.*See `rollyard import verilog-eval --help`/],
])('"%s" is refused in one line', (line, message) => {
  const { error } = parseOnly(line.split(' '));
  expect(error).toMatch(/^rollyard: .*$/);
  expect(error).toMatch(message);
});

test.each([
  ['run ', { placeholder: 'task' }],
  ['run a ', { candidates: [] }],
  ['-n x run --no-judge --seed 1 ', { placeholder: 'task', flags: { namespace: 'x' } }],
  ['--context=c validate a b', { placeholder: 'task', flags: { context: 'c' } }],
  ['export ', { placeholder: 'eval|rollout' }],
  ['export a ', { placeholder: 'folder' }],
  ['run a --files=', { placeholder: 'folder' }],
  ['run a -o ', { candidates: [{ value: 'json' }] }],
  ['import ', { candidates: [{ value: 'gdpval' }, { value: 'verilog-eval' }] }],
  ['logs -', { candidates: expect.arrayContaining([expect.objectContaining({ value: '--namespace' })]) }],
  ['ssh a -- ls -', { candidates: [] }],
])('completing "%s"', (line, want) => {
  expect(expectedAfter(program(), line.split(' '))).toMatchObject(want);
});

test('completion takes any words', async () => {
  const root = program();
  const word = fc.oneof(
    fc.constantFrom('run', 'import', 'help', '-n', '--', '--files=', '-o', ''),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(Array.isArray(expectedAfter(root, words).candidates)).toBe(true);
    }),
    { seed: 1 },
  );
});

test.each([
  ['simple-conuter', ['simple-counter']],
  ['Simple_DFF', ['simple-dff']],
  ['dff', ['simple-dff', 'simple-dff-hints']],
  ['adder', []],
  ['t', []],
])('%s suggests %j', (word, want) => {
  expect(nearest(word, ['simple-counter', 'simple-dff', 'simple-dff-hints'])).toEqual(want);
});
