// The manual's examples, run as they stand.
import { globSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { parse } from 'yaml';
import { folderWith } from '../support/folders.ts';
import { blocksIn, PAGES } from '../support/manual.ts';
import { attempt, site } from '../support/site.ts';
import { WALKTHROUGHS } from '../support/walkthroughs.ts';

// The manual's commands use the context's namespace. The usual one may hold a reader's own work, under the same names.
const KUBECONFIG = join(folderWith({ kubeconfig: readFileSync(process.env.KUBECONFIG!) }), 'kubeconfig');
const env = { KUBECONFIG, NAMESPACE: site.namespace, CHECKOUT: process.cwd() };
const sh = (script: string, input?: string) => attempt('bash', ['-ec', script], { input, env });

const definitions = async () => (await site.kubectl(['get', 'rytask,ryenv', '-o', 'name'])).split('\n');
let builtIn: string[];

beforeAll(async () => {
  await execa('kubectl', ['config', 'set-context', '--current', '--namespace', site.namespace], { env });
  builtIn = await definitions();
});

afterEach(async () => {
  await site.tidy();
  const added = (await definitions()).filter((name) => !builtIn.includes(name));
  if (added.length > 0) await site.kubectl(['delete', '--ignore-not-found', ...added]);
});

const END_JOBS = `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n`;

test.each(WALKTHROUGHS)('$title', async ({ script, files, prints }) => {
  // This shell is set up already, and the real file would lead back to the usual namespace.
  const cwd = folderWith({ ...files, '.local/env': '' });
  symlinkSync(resolve('examples'), join(cwd, 'examples'));
  const { stdout, stderr, exitCode } = await attempt('bash', ['-ec', END_JOBS + script], { cwd, env });
  expect(exitCode === 0 ? '' : `Exit code ${exitCode}:\n${stdout}\n${stderr}`).toBe('');
  for (const shown of prints) expect(`${stdout}\n`).toMatch(shown);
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
