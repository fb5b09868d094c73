import { expect, test } from '@jest/globals';
import { choose, listing, taskRows } from '../../../operator/hud/catalogue.ts';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { shelfOf, taskNamed } from '../../support/hud-backend.ts';

const builtIn = readTaskFolders('tasks').map(({ name, settings }) => taskNamed(name, settings));
const catalogue = (environment: string) => shelfOf(environment, builtIn);

const dff = { task_id: 'simple_dff', description: 'A DFF.', test_files: ['tests/test_simple_dff_hidden.py'] };
const counter = { task_id: 'simple_counter', test_files: ['tests/test_simple_counter_hidden.py'] };
const audit = { task_slug: 'acct-afc-audit-sampling', deliverable: 'deliverable/Sample.xlsx' };
const forms = { task_slug: 'medsec-pathology-forms', deliverable: 'deliverable/pathology_bulk_forms.xlsx' };

test.each<[string, string, string, Record<string, unknown>]>([
  ['2048-reach-256', 'browser', '2048-reach-tile', { target: 256 }],
  ['2048-reach-512', 'browser', '2048-reach-tile', {}],
  ['2048-near-win', 'browser', '2048-near-win', { target: 2048 }],
  ['2048-score-5000', 'browser', '2048-score', { target_score: 5000 }],
  ['todo-complete-3', 'browser', 'todo-complete', { expected_count: '3' }],
  ['todo-create-groceries', 'browser', 'todo-create', { title: 'Buy groceries' }],
  ['todo-create-meeting', 'browser', 'todo-create', { title: 'Schedule team meeting' }],
  ['todo-rate-50', 'browser', 'todo-completion-rate', {}],
  ['todo-rate-80', 'browser', 'todo-completion-rate', { target_rate: 0.8 }],
  ['simple-dff', 'verilog', 'verilog_task', dff],
  ['simple-dff-hints', 'verilog', 'verilog_task', { ...dff, description: 'A DFF.\n\nHint: one line.' }],
  ['simple-counter', 'verilog', 'verilog_task', { ...counter, validate_mode: null }],
  ['simple-counter-hints', 'verilog', 'verilog_task', { ...counter, description: 'Count.\n\nHint: add.' }],
  ['acct-afc-audit-sampling', 'workspace', 'gdpval_task', audit],
  ['medsec-pathology-forms', 'workspace', 'gdpval_task', forms],
])('the original %s is the Task of that name', async (name, environment, id, args) => {
  const { spec } = builtIn.find(({ metadata }) => metadata.name === name)!;
  const choice = await choose(catalogue(environment), id, args);
  expect([choice.task, choice.args]).toEqual([name, spec.args]);
});

test.each<[string, string, Record<string, unknown>, object]>([
  ['browser', '2048-near-win', { target: 1024 }, { args: { target: 1024 } }],
  ['browser', '2048-reach-tile', { board_size: '5' }, { args: { target: 512, board_size: 5 } }],
  ['browser', '2048-reach-256', { board_size: 3 }, { args: { target: 256, board_size: 3 } }],
  ['verilog', 'verilog_task', { ...dff, validate_mode: 'golden_pass' }, { validateMode: 'golden_pass' }],
  ['verilog', 'verilog_task', { ...dff, validate_mode: 'x' }, { unused: ['description', 'validate_mode'] }],
  [
    'workspace',
    'gdpval_task',
    { ...audit, prompt: 'Sample.', grader_source: 'def grade(): return 1', rubric: {} },
    { unused: ['prompt', 'grader_source', 'rubric'] },
  ],
])('%s: %s with %j', async (environment, id, args, choice) => {
  expect(await choose(catalogue(environment), id, args)).toMatchObject(choice);
});

test.each<[string, string, Record<string, unknown>, number | undefined, string]>([
  ['browser', 'simple-dff', {}, -32602, 'has no Task "simple-dff"'],
  ['browser', '../secrets', {}, -32602, 'has no Task'],
  ['browser', 'verilog_task', dff, -32602, 'Environment "browser" lacks'],
  ['browser', 'todo-create', {}, undefined, 'needs the argument "title"'],
  ['browser', '2048-score', { target: 1 }, undefined, 'no argument "target"'],
  ['browser', '2048-score', { target_score: 'many' }, undefined, 'must be a number'],
  ['verilog', 'verilog_task', {}, undefined, 'task_id'],
  ['verilog', 'verilog_task', { ...dff, extra: 1 }, undefined, 'extra'],
  ['verilog', 'verilog_task', { task_id: 'big_alu' }, -32000, 'Task "big-alu"'],
  ['verilog', 'verilog_task', { ...dff, test_files: ['mine.py'] }, undefined, 'asks for "mine.py"'],
  ['workspace', 'gdpval_task', { task_slug: 'mine' }, -32000, 'Task "mine"'],
  ['workspace', 'gdpval_task', { ...audit, deliverable: 'a.md' }, undefined, 'asks for ["a.md"]'],
])('%s refuses %s with %j', async (environment, id, args, code, words) => {
  const error = await choose(catalogue(environment), id, args).catch((thrown) => thrown);
  expect([error.code, error.message]).toEqual([code, expect.stringContaining(words)]);
});

test.each(['browser', 'verilog', 'workspace'])(
  'every row of the %s task file starts its Task',
  async (name) => {
    const rows = await taskRows(catalogue(name));
    expect(rows.length).toBeGreaterThanOrEqual(4);
    for (const { id, args, slug } of rows)
      expect(await choose(catalogue(name), id, args)).toEqual({ task: slug, args });
  },
);

test('the list has each Task and template once', async () => {
  const { tasks }: any = await listing(catalogue('browser'));
  expect(new Set(tasks.map(({ id }: any) => id)).size).toBe(15);
  expect(tasks).toHaveLength(15);
  expect(tasks.find(({ id }: any) => id === 'todo-create').args).toMatchObject({ required: ['title'] });
});

test('a long list loses its descriptions, and never a Task', async () => {
  const many = (length: number) =>
    shelfOf(
      'verilog',
      Array.from({ length }, (_, n) => taskNamed(`verilog-eval-${n}`, { prompt: 'x'.repeat(999) })),
    );
  expect(await listing(many(500))).toHaveProperty('tasks.length', 501);
  await expect(listing(many(1000))).rejects.toThrow('Use --print-tasks');
});
