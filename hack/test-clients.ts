// The stock programs that tests point at Rollouts, and write documents with.
import { existsSync } from 'node:fs';
import { mkdtempDisposable, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installConda } from './lib/conda.ts';
import { fingerprint } from './lib/fingerprint.ts';
import { main } from './lib/main.ts';
import { installPackages } from './lib/packages.ts';
import { LOCAL, REGISTRY_SERVER } from './lib/paths.ts';
import { step } from './lib/progress.ts';
import { locate, run, succeeds } from './lib/run.ts';

const CLIENTS = {
  chromium: 'chromium',
  'libreoffice-calc': 'localc',
  'libreoffice-impress': 'loimpress',
  'libreoffice-writer': 'lowriter',
  'openssh-client': 'ssh',
  rsync: 'rsync',
  'tigervnc-viewer': 'xtigervncviewer',
  xdotool: 'xdotool',
  xvfb: 'Xvfb',
};

/** As in the workspace image, for tests that write documents without a cluster. */
const PYTHON_PACKAGES = [
  'python=3.13',
  'openpyxl=3.1',
  'python-docx=1.2',
  'python-pptx=1.0',
  'pypdf=6',
  'reportlab=5',
  'xlsxwriter=3',
  'pandas=3',
];

/** As in the Verilog images, for tests that grade designs without a cluster. */
const ICARUS_PACKAGES = ['iverilog=12'];

async function installOnce(name: string, folder: string, packages: string[]): Promise<void> {
  const prefix = join(LOCAL, folder);
  const stamp = join(prefix, `stamp-${fingerprint([prefix, packages])}`);
  if (existsSync(stamp)) return;
  await step(`Fetching ${name}`, () => installConda(prefix, packages));
  await writeFile(stamp, '');
}

/** Unpacked and not installed, since installing starts a service that listens on every address. */
async function unpackRegistryServer(): Promise<void> {
  if (existsSync(REGISTRY_SERVER) || !(await locate('apt-get'))) return;
  await step('Fetching a registry server', async () => {
    await using folder = await mkdtempDisposable(join(LOCAL, 'unpacked-'));
    await succeeds(['apt-get', 'update']);
    await run(['sh', '-c', 'apt-get download docker-registry && dpkg-deb --extract ./*.deb .'], {
      cwd: folder.path,
    });
    await rename(join(folder.path, 'usr/bin/docker-registry'), REGISTRY_SERVER);
  });
}

await main(async () => {
  await installPackages(
    CLIENTS,
    (missing) => `The tests need more programs: sudo apt-get install ${missing.join(' ')}`,
  );
  await installOnce('Python', 'office-python', PYTHON_PACKAGES);
  await installOnce('Icarus Verilog', 'icarus', ICARUS_PACKAGES);
  await unpackRegistryServer();
});
