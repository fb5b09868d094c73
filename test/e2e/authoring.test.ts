// A task author's tools. The guide's own commands are in docs.test.ts.
import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { folderWith } from '../support/folders.ts';
import { site } from '../support/site.ts';

afterEach(() => site.tidy());

const LABELS = 'labels: {made-by: test, topic: authoring}\n';
const read = (path: string) => readFileSync(`templates/verilog/${path}`, 'utf8');
const ADDER = Object.fromEntries(
  ['hidden/test_adder.py', 'solution/sources/adder.sv'].map((path) => [path, read(path)]),
);
const SETTINGS = read('task.yaml').replace(/^wrong:[^]*/m, LABELS);

/** Task folders like the Verilog template, by name, each with some files of its own. */
function adders(tasks: Record<string, Record<string, string>>) {
  const files = Object.entries(tasks).flatMap(([name, own]) =>
    Object.entries({ 'task.yaml': SETTINGS, ...ADDER, ...own }).map(([path, text]) => [
      `${name}/${path}`,
      text,
    ]),
  );
  return folderWith(Object.fromEntries(files));
}

test('what init writes is valid as it stands', async () => {
  const root = folderWith();
  // The guide and the README start from the other two.
  const kinds = readdirSync('templates').filter((kind) => !['verilog', 'script'].includes(kind));
  for (const kind of kinds) {
    await site.cli(['init', kind, join(root, `new-${kind}`)]);
    appendFileSync(join(root, `new-${kind}/task.yaml`), LABELS);
  }
  expect(await site.cli(['sync', root])).toMatchObject({ exitCode: 0, stderr: '' });
  const { stdout } = await site.cli(['validate', '-l', 'topic=authoring', '--runs=1']);
  expect(stdout).toContain(`${kinds.length} of ${kinds.length} Tasks are valid.`);
});

test('validate passes a folder from Windows, and names a reward that varies and a wrong answer that scores', async () => {
  const windows = Object.entries({
    ...ADDER,
    'task.yaml': `${SETTINGS}solve: |\n  './mise à jour'\n`,
    'solution/sources/adder.sv': 'module adder(input [3:0] a, b, output [4:0] sum);\n',
    'solution/mise à jour': "#!/bin/sh\necho 'assign sum = a + b; endmodule' >> sources/adder.sv\n",
  }).map(([path, text]) => [path.normalize('NFD'), `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  const root = adders({
    windows: Object.fromEntries(windows),
    lucky: {
      'hidden/test_adder.py': `import cocotb\nSEED = cocotb.RANDOM_SEED\n${read('hidden/test_adder.py')}        assert SEED == 1\n`,
      'wrong/right/sources/adder.sv': read('solution/sources/adder.sv'),
    },
  });
  await site.cli(['sync', root]);
  const { stdout, exitCode } = await site.cli(['validate', 'windows', 'lucky']);
  expect(stdout).toContain('ok    windows: reference 1, none 0');
  expect(stdout).toContain('reference: the reward varies between runs: 1 with seed 1, 0 with seed 2.');
  expect(stdout).toContain('wrong/right: scored 1, not 0.');
  expect(stdout).toContain('Not valid: lucky.');
  expect(exitCode).toBe(1);

  const { status } = await site.run({ task: 'windows', agent: { wrong: { name: 'absent' } } });
  expect(status).toMatchObject({ phase: 'Failed', reason: 'InvalidAgent' });
});

test('sync takes 156 folders, and prunes only its own', async () => {
  const root = adders(Object.fromEntries(Array.from({ length: 156 }, (_, index) => [`many-${index}`, {}])));
  const sync = async (...flags: string[]) =>
    (await site.cli(['sync', root, ...flags])).stdout
      .split('\n')
      .filter((line) => !line.endsWith('unchanged'));
  await site.task('by-hand');
  try {
    expect(await sync()).toHaveLength(156);
    rmSync(join(root, 'many-0'), { recursive: true });
    appendFileSync(join(root, 'many-1/task.yaml'), 'timeoutSeconds: 60\n');
    expect(await sync('--prune', '--dry-run')).toEqual(
      expect.arrayContaining(['task/many-1 configured (dry run)', 'task/many-0 pruned (dry run)']),
    );
    expect(await sync('--prune')).toEqual([
      'task/many-1 configured',
      '  ~ timeoutSeconds',
      'task/many-0 pruned',
    ]);
    expect(await sync('--prune', '-l', 'made-by=test')).toEqual(['task/by-hand pruned']);
  } finally {
    // kubectl would delete them one at a time, at five a second.
    const path = `/apis/rollyard.dev/v1alpha1/namespaces/${site.namespace}/tasks?labelSelector=topic%3Dauthoring`;
    await site.kubectl(['delete', '--raw', path]);
  }
});

test('a file of 200 MiB is uploaded once, and reaches the workspace', async () => {
  const root = adders({ large: { 'visible/data.bin': String(Math.random()) } });
  truncateSync(join(root, 'large/visible/data.bin'), 200 * 2 ** 20);
  expect((await site.cli(['sync', root])).stdout).toBe('task/large created\n  200 MiB uploaded');
  expect((await site.cli(['sync', root])).stdout).toBe('task/large unchanged');
  const { stdout } = await site.sh(await site.start({ task: 'large' }), 'stat -c %s data.bin');
  expect(Number(stdout)).toBe(200 * 2 ** 20);
});
