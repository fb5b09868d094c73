import { existsSync } from 'node:fs';
import { step } from './progress.ts';
import { locate, run, succeeds } from './run.ts';

/** Debian packages, each with the program or file that shows it is there, whoever supplied it. */
type Packages = Record<string, string>;

/** Installs what is missing. Where it cannot, it throws the advice. */
export async function installPackages(
  packages: Packages,
  advice: (missing: string[]) => string,
): Promise<void> {
  const missing: string[] = [];
  for (const [name, sign] of Object.entries(packages)) {
    if (!existsSync(sign) && !(await locate(sign))) missing.push(name);
  }
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !(await locate('apt-get'))) throw new Error(advice(missing));
  await step(`Installing ${missing.join(', ')}`, async () => {
    const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '--option=DPkg::Lock::Timeout=300'];
    // An unrelated source may be broken. If one that matters is, the next command says so.
    await succeeds([...apt, 'update']);
    await run([...apt, 'install', '--yes', '--no-install-recommends', '--no-remove', ...missing]);
  });
}
