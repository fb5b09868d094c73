// The npm package, installed outside the checkout as a user would.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { build } from 'esbuild';
import { execa } from 'execa';
import { parse } from 'yaml';
import { folderWith } from '../support/folders.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { attempt, site } from '../support/site.ts';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

afterAll(() => site.tidy());

/** Of dist/ as it is: bundling again would disturb other suites. */
async function tarball() {
  const folder = folderWith();
  await execa('npm', ['pack', '--ignore-scripts', `--pack-destination=${folder}`]);
  return join(folder, `rollyard-${manifest.version}.tgz`);
}

/** Of the files as they are, committed or not. */
async function repository() {
  const folder = folderWith();
  const git = execa({
    env: { GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: '.', GIT_CONFIG_GLOBAL: devNull },
  });
  await execa('git', ['init', folder]);
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.com commit --message=All`;
  return `git+${pathToFileURL(folder).href}`;
}

const PROJECT = {
  'package.json': '{"type": "module"}',
  'tsconfig.json': JSON.stringify({
    compilerOptions: { strict: true, module: 'nodenext', target: 'esnext', noEmit: true, types: ['node'] },
  }),
  'main.ts': `
    import { Rollyard } from 'rollyard';
    import { numberOf } from 'rollyard/office';

    await using rollout = await new Rollyard({ namespace: '${site.namespace}' }).start('simple-dff');
    await rollout.writeFile('sources/dff.sv', ${JSON.stringify(RIGHT_DFF)});
    const reward: number = (await rollout.submit()).reward;
    console.log(JSON.stringify([reward, numberOf('1,200')]));
    // @ts-expect-error
    const _seed: string = rollout.seed;
    // @ts-expect-error
    const _number: string = numberOf(1);`,
};

describe.each([
  ['the tarball', tarball],
  ['a git URL', repository],
])('a global install of %s', (_source, locate) => {
  const prefix = folderWith();
  const installed = join(prefix, 'lib/node_modules/rollyard');
  const outside = { cwd: prefix, env: { PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter) } };
  beforeAll(async () => {
    const flags = ['--global', `--prefix=${prefix}`, '--prefer-offline', '--no-audit'];
    await execa('npm', ['install', ...flags, await locate()], outside);
  }, 600_000);

  test('gives the command and the kubectl plugin, with their templates', async () => {
    expect(readdirSync(join(prefix, 'bin'))).toEqual(['kubectl-rollyard', 'rollyard']);
    await execa('rollyard', ['init', 'verilog', 'adder'], outside);
    const run = ['rollyard', 'run', 'simple-dff', '--agent=reference', '-n', site.namespace, '-o', 'json'];
    expect(JSON.parse((await execa('kubectl', run, outside)).stdout).status.reward).toBe(1);
  });

  test('gives the client and the office library, with all of their types', async () => {
    const project = folderWith(PROJECT);
    mkdirSync(join(project, 'node_modules/@types'), { recursive: true });
    symlinkSync(installed, join(project, 'node_modules/rollyard'));
    symlinkSync(join(process.cwd(), 'node_modules/@types/node'), join(project, 'node_modules/@types/node'));
    await execa('node_modules/.bin/tsc', ['--project', project]);
    expect((await execa('node', ['main.ts'], { cwd: project })).stdout).toBe('[1,1200]');
  });

  test('holds only what it needs', async () => {
    const within = (folder: string) => readdirSync(join(installed, folder));
    expect(within('.')).toEqual(['LICENSE', 'README.md', 'dist', 'node_modules', 'operator', 'package.json']);
    expect([within('dist'), within('operator')]).toEqual([
      ['cli', 'client', 'office', 'types'],
      ['launcher'],
    ]);
    const { metafile } = await build({
      entryPoints: ['cli/main.js', 'client/index.js', 'office/index.js'].map((file) =>
        join(installed, 'dist', file),
      ),
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      external: ['*.node'],
      outdir: prefix,
      write: false,
      metafile: true,
    });
    const imported = Object.values(metafile.inputs)
      .flatMap(({ imports }) => imports)
      .filter(({ external, kind, path }) => external && kind !== 'require-call' && !isBuiltin(path));
    const packages = [...new Set(imported.map(({ path }) => path))].sort();
    expect(Object.keys(manifest.dependencies)).toEqual(packages);
    expect(within('node_modules').filter((name) => name !== '.bin')).toEqual(packages);
  });
});

test.each([
  ['22.22.0', 1],
  ['24.3.0', 1],
  ['24.10.0', 0],
  ['25.0.0', 0],
])('on a Node that calls itself %s, the command exits with %d', async (version, exitCode) => {
  const disguise = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  expect(await attempt('node', [`--import=${disguise}`, manifest.bin.rollyard, '--version'])).toMatchObject({
    exitCode,
    stderr: exitCode ? `rollyard: Node 24.4 or newer is needed, and this is ${version}.` : '',
  });
});

test("the chart has the package's version", () => {
  const { version } = manifest;
  expect(parse(readFileSync('charts/rollyard/Chart.yaml', 'utf8'))).toMatchObject({
    version,
    appVersion: version,
  });
});
