// The manual's examples, run as they stand.
import { globSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { afterAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { folderWith } from '../support/folders.ts';
import { blocksIn, PAGES } from '../support/manual.ts';
import { attempt, site } from '../support/site.ts';

const sh = (script: string, input?: string) => attempt('bash', ['-ec', script], { input });

afterAll(() =>
  sh(
    'kubectl delete --ignore-not-found ryro/try-counter ryro/my-try ryeval/first rytask/durations rytask/inverter rytask/reorder rytask/my-task rytask/fix-a-bug rytask/book-a-room ryenv/node ryeval/first-eval',
  ),
);

test('a Rollout with kubectl alone', async () => {
  const { stdout } = await sh(blocksIn('docs/concepts.md', 'sh')[0]!);
  expect(stdout).toMatch(/try-counter +simple-counter +Graded +1/);
});

test.each([
  ['writing tasks', 'docs/tasks.md', folderWith(), undefined],
  ['environments', 'docs/environments.md', '.', undefined],
  ['RL over HTTP', 'docs/rl.md', '.', 'Over HTTP'],
])('the guide to %s', async (_topic, page, folder, section) => {
  const { stdout, stderr, exitCode } = await sh(`cd ${folder}\n${blocksIn(page, 'sh', section).join('')}`);
  expect({ stderr, exitCode }).toMatchObject({ exitCode: 0 });
  for (const shown of blocksIn(page, 'text', section)) expect(`${stdout}\n`).toContain(shown);
});

test('every manifest in the manual and the examples passes a dry run', async () => {
  const manifests = [
    ...PAGES.flatMap((page) => blocksIn(page, 'yaml')),
    ...PAGES.flatMap((page) => blocksIn(page, 'sh')).flatMap(
      (block) => block.match(/(?<=<<EOF\n)[^]*?(?=^EOF)/gm) ?? [],
    ),
    ...globSync('examples/**/*.yaml').map((file) => readFileSync(file, 'utf8')),
  ].filter((text) => /^apiVersion:/m.test(text));
  expect(manifests.length).toBeGreaterThan(8);
  const input = manifests.join('---\n').replace('$(cat key.pub)', 'ssh-ed25519 AAAA');
  await site.kubectl(['create', '--dry-run=server', '--validate=strict', '-f', '-'], input);
});

test('the chart takes all the values that the manual shows', async () => {
  const known = parse(readFileSync('charts/rollyard/values.yaml', 'utf8'));
  const shown = PAGES.flatMap((page) => blocksIn(page, 'yaml')).filter(
    (block) => block.split(':')[0]! in known,
  );
  expect(shown.length).toBeGreaterThan(2);
  const template = 'helm template charts/rollyard --set images.registry=example.com -f - > /dev/null';
  for (const values of shown) expect([values, (await sh(template, values)).stderr]).toEqual([values, '']);
});

test("the image guide's settings are ones that the API server knows", async () => {
  const [environment, services] = blocksIn('docs/environments.md', 'yaml');
  const manifest = environment + services!.replace(/^/gm, '  ');
  expect(await sh('kubectl apply --dry-run=server --validate=strict -f -', manifest)).toMatchObject({
    exitCode: 0,
  });
});

test("the client's example has no type error, and runs, in a project that depends on the package", async () => {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'esnext',
    noEmit: true,
    skipLibCheck: true,
    types: ['node'],
  };
  const project = folderWith({
    'package.json': '{"type": "module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'main.ts': `${blocksIn('docs/rl.md', 'ts')[0]}// @ts-expect-error\nconst _wrong = (): string => todo.seed;\n`,
  });
  mkdirSync(`${project}/node_modules`);
  symlinkSync(process.cwd(), `${project}/node_modules/rollyard`);
  symlinkSync(`${process.cwd()}/node_modules/@types`, `${project}/node_modules/@types`);
  const { stdout } = await sh(`node_modules/.bin/tsc -p ${project}; node ${project}/main.ts`);
  expect(`${stdout}\n`).toBe(blocksIn('docs/rl.md', 'text', 'The TypeScript client')[0]);
});

test('a small Task with kubectl', async () => {
  const { stdout } = await sh(
    'kubectl apply -f examples/kubectl/inverter-task.yaml; rollyard validate inverter --runs 1',
  );
  expect(stdout).toContain('inverter: reference 1, none 0');
});

test("the README's first Eval, and its first Task", async () => {
  const [evaluate, write] = ['Run an eval', 'Write a task'].map(
    (section) => blocksIn('README.md', 'sh', section)[0],
  );
  const { stdout } = await sh(`${evaluate}cd ${folderWith()}\n${write}`);
  expect(stdout).toMatch(
    /first: Completed\nMean +1.000[^]*durations: reference 1, none 0, 3 wrong answers caught/,
  );
});

test('a Rollout by hand', async () => {
  const { stdout } = await sh(`${blocksIn('docs/agents.md', 'sh', 'By hand')[0]}kubectl delete ryro $name`);
  expect(stdout).toContain('Graded (Submitted), reward 1');
});

test('a small office Task', async () => {
  const blocks = ['yaml', 'ts'].flatMap((language) => blocksIn('docs/office.md', language));
  const files = Object.fromEntries(blocks.map((block) => [`reorder/${/^\S+ (.*)/.exec(block)![1]}`, block]));
  const folder = folderWith({
    ...files,
    'reorder/visible/reference_files/stock.csv': 'Item,Stock\nNuts,3\nBolts,40\nPins,9\n',
  });
  const { stdout } = await sh(`rollyard sync ${folder}; rollyard validate reorder --no-judge`);
  expect(stdout).toContain('reorder: reference 1, none 0');
});

test('an Eval with kubectl alone', async () => {
  const { stdout } = await sh(blocksIn('docs/evals.md', 'sh', 'With kubectl alone')[0]!);
  expect(stdout).toMatch(/first-eval +Completed +4 +4 +0 +1 +0/);
});
