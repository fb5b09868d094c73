import { writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { stringify } from 'yaml';
import { fingerprintFiles } from '../lib/fingerprint.ts';
import { LANES, namespaceOfLane } from '../lib/lanes.ts';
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

const helm = (...words: string[]): Promise<string> => run(['helm', '--namespace', NAMESPACE, ...words]);
const kubectl = (...words: string[]): Promise<string> => run(['kubectl', '--namespace', NAMESPACE, ...words]);

/** Installs or upgrades the chart, unless the deployed revision was made from the same inputs. */
export async function installRelease(images: Record<string, string>): Promise<void> {
  await writeFile(IMAGE_VALUES, stringify({ images }));
  const description = `Inputs ${await fingerprintFiles(ROOT, [CHART, ...VALUES])}`;
  const latest = await latestRevision();
  if (latest?.status === 'deployed' && latest.description === description) {
    // After a restart of the cluster, the release is there before its pods are.
    await kubectl('wait', 'deployments', '--all', '--for=condition=Available', '--timeout=3m');
    return;
  }
  if (latest?.status.startsWith('pending')) await forgetInterruptedRevision(latest);
  await step('Installing the chart', () => upgrade(description));
}

async function latestRevision(): Promise<Revision | undefined> {
  const history = await helm('history', RELEASE, '--max=1', '--output=json').catch(() => '[]');
  return (JSON.parse(history) as Revision[]).at(-1);
}

/** After a Ctrl-C, Helm refuses every upgrade for as long as the unfinished revision is on record. */
async function forgetInterruptedRevision({ status }: Revision): Promise<void> {
  await kubectl('delete', 'secrets', `--selector=owner=helm,name=${RELEASE},status=${status}`);
}

async function upgrade(description: string): Promise<void> {
  const options = ['--install', '--create-namespace', '--wait', '--force-conflicts'];
  const values = VALUES.map((file) => `--values=${file}`);
  await helm('upgrade', RELEASE, CHART, ...options, ...values, `--description=${description}`);
  await Promise.all(LANES.map(namespaceOfLane).map(economize));
}

/** Tests share a small node: a spare pod would often start for nothing, and a pod reserves about what it uses. */
async function economize(namespace: string): Promise<void> {
  const spec = { warmPool: { min: 0, max: 0 }, resources: { env: { requests: { memory: '128Mi' } } } };
  const patch = ['--type=merge', `--patch=${JSON.stringify({ spec })}`];
  await kubectl(
    'patch',
    'ryenv/browser',
    'ryenv/verilog',
    'ryenv/workspace',
    `--namespace=${namespace}`,
    ...patch,
  );
}
