// The manual's examples, run as they stand.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { afterAll, expect, test } from '@jest/globals';
import { folderWith } from '../support/folders.ts';
import { attempt } from '../support/site.ts';

const blocksIn = (page: string, language: string) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, block]) => block!,
  );
const sh = (script: string, input?: string) => attempt('bash', ['-ec', script], { input });

afterAll(() =>
  sh(
    'kubectl delete --ignore-not-found ryro/try-counter rytask/inverter rytask/reorder rytask/my-task rytask/fix-a-bug rytask/book-a-room ryenv/node ryeval/first-eval',
  ),
);

test('a Rollout with kubectl alone', async () => {
  const { stdout } = await sh(blocksIn('docs/rollouts.md', 'sh')[0]!);
  expect(stdout).toMatch(/try-counter +simple-counter +Graded +1/);
});

test.each([
  ['writing a task', 'docs/tasks.md', folderWith()],
  ['bringing an image', 'docs/images.md', '.'],
  ['the HTTP API', 'docs/http.md', '.'],
])('the guide to %s', async (_topic, page, folder) => {
  const { stdout, stderr, exitCode } = await sh(`cd ${folder}\n${blocksIn(page, 'sh').join('')}`);
  expect({ stderr, exitCode }).toMatchObject({ exitCode: 0 });
  for (const shown of blocksIn(page, 'text')) expect(`${stdout}\n`).toContain(shown);
});

test("the image guide's settings are ones that the API server knows", async () => {
  const [environment, services] = blocksIn('docs/images.md', 'yaml');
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
    'main.ts': `${blocksIn('docs/client.md', 'ts')[0]}// @ts-expect-error\nconst _wrong = (): string => todo.seed;\n`,
  });
  mkdirSync(`${project}/node_modules`);
  symlinkSync(process.cwd(), `${project}/node_modules/rollyard`);
  symlinkSync(`${process.cwd()}/node_modules/@types`, `${project}/node_modules/@types`);
  const { stdout } = await sh(`node_modules/.bin/tsc -p ${project}; node ${project}/main.ts`);
  expect(`${stdout}\n`).toBe(blocksIn('docs/client.md', 'text')[0]);
});

test('a small Task with kubectl', async () => {
  const { stdout } = await sh(
    'kubectl apply -f -; rollyard validate inverter',
    blocksIn('docs/tasks.md', 'yaml').at(-1),
  );
  expect(stdout).toContain('inverter: reference 1, none 0');
});

test("the README's first Rollout", async () => {
  const { stdout } = await sh(`${blocksIn('README.md', 'sh')[1]}kubectl delete ryro $name`);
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
  const { stdout } = await sh(blocksIn('docs/evals.md', 'sh')[1]!);
  expect(stdout).toMatch(/first-eval +Completed +4 +4 +0 +1 +0/);
});
