// node hack/cluster.ts up|install|stop|down: manages this clone's cluster.
import { rm } from 'node:fs/promises';
import { chooseProvider, findProvider, requireProvider } from './cluster/choose.ts';
import { installRelease } from './cluster/release.ts';
import { ensureImages, IMAGES } from './images/build.ts';
import { exclusively } from './lib/lock.ts';
import { main } from './lib/main.ts';
import { IMAGE_VALUES, STATE } from './lib/paths.ts';
import { step } from './lib/progress.ts';
import { run } from './lib/run.ts';
import { allFinished } from './lib/wait.ts';

async function up(): Promise<void> {
  await (await chooseProvider()).up();
}

async function install(): Promise<void> {
  const provider = await chooseProvider();
  await allFinished<unknown>([provider.up(), run(['node', 'hack/bundle.ts'])]);
  const images = await ensureImages(provider, IMAGES);
  await Promise.all([installRelease(images), provider.supplyExampleImages?.()]);
  console.error('Rollyard is running. To use it from this shell: . .local/env');
}

async function stop(): Promise<void> {
  await (await requireProvider()).stop();
}

async function down(): Promise<void> {
  await step('Removing the cluster and its images', async () => {
    await (await findProvider())?.down();
    for (const path of [IMAGE_VALUES, STATE]) await rm(path, { recursive: true, force: true });
  });
}

await main(async () => {
  const action = new Map(Object.entries({ up, install, stop, down })).get(process.argv[2] ?? '');
  if (!action) throw new Error('Usage: node hack/cluster.ts up|install|stop|down');
  await exclusively(action);
});
