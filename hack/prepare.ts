// npm's `prepare`, which makes dist/ before a pack or an install from git. It may find no package installed.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';

const { npm_execpath: NPM = '', npm_config_cache: CACHE = '', npm_config_global: GLOBAL } = process.env;

function node(...words: string[]): string {
  return execFileSync(process.execPath, words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

/**
 * To prepare a clone, npm runs `npm install` in it, and passes its own --global on. That installs nothing there, and
 * turns the package's destination into a link to the clone, which is about to be deleted. It also wipes the
 * dependencies at the destination, so package.json bundles them.
 */
function undoLinkToClone(): void {
  const destination = join(node(NPM, 'root', '--global').trim(), 'rollyard');
  if (!lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  rmSync(destination);
  mkdirSync(destination);
}

if (GLOBAL === 'true' && realpathSync('.').startsWith(realpathSync(CACHE) + sep)) undoLinkToClone();
if (!existsSync('node_modules/esbuild'))
  node(
    NPM,
    'ci',
    '--global=false',
    '--prefix=.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-dry-run',
  );
node('hack/bundle.ts');
