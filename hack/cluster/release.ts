import { writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { stringify } from 'yaml';
import { fingerprintFiles } from '../lib/fingerprint.ts';
import { IMAGE_VALUES, ROOT } from '../lib/paths.ts';
import { step } from '../lib/progress.ts';
import { run } from '../lib/run.ts';

const RELEASE = 'rollyard';
const NAMESPACE = 'rollyard-system';
const CHART = 'charts/rollyard';
const VALUES = ['hack/values.yaml', relative(ROOT, IMAGE_VALUES)];

interface Revision {
  status: string;
  description: string;
}

/** Installs or upgrades the chart, unless the deployed revision was made from the same inputs. */
export async function installRelease(images: Record<string, string>): Promise<void> {
  await writeFile(IMAGE_VALUES, stringify({ images }));
  const description = `Inputs ${await fingerprintFiles(ROOT, [CHART, ...VALUES])}`;
  const latest = await latestRevision();
  if (latest?.status === 'deployed' && latest.description === description) {
    await run([
      'kubectl',
      '-n',
      NAMESPACE,
      'wait',
      'deployments',
      '--all',
      '--for=condition=Available',
      '--timeout=3m',
    ]);
    return;
  }
  await step('Installing the chart', async () => {
    if (latest?.status.startsWith('pending')) await forgetInterruptedRevision(latest);
    const values = VALUES.map((file) => `--values=${file}`);
    await helm(
      'upgrade',
      RELEASE,
      CHART,
      '--install',
      '--create-namespace',
      '--wait',
      '--force-conflicts',
      ...values,
      `--description=${description}`,
    );
  });
}

function helm(...words: string[]): Promise<string> {
  return run(['helm', '--namespace', NAMESPACE, ...words]);
}

async function latestRevision(): Promise<Revision | undefined> {
  const history = await helm('history', RELEASE, '--max=1', '--output=json').catch(() => '[]');
  return (JSON.parse(history) as Revision[]).at(-1);
}

/** After a Ctrl-C, Helm refuses every upgrade for as long as the unfinished revision is on record. */
async function forgetInterruptedRevision({ status }: Revision): Promise<void> {
  await run([
    'kubectl',
    '-n',
    NAMESPACE,
    'delete',
    'secrets',
    `--selector=owner=helm,name=${RELEASE},status=${status}`,
  ]);
}
