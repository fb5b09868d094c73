import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { CTR, type Build, type Provider } from '../cluster/provider.ts';
import { fingerprint, fingerprintFiles } from '../lib/fingerprint.ts';
import { ROOT } from '../lib/paths.ts';
import { run } from '../lib/run.ts';
import { allFinished } from '../lib/wait.ts';
import { inputsOf } from './inputs.ts';

export interface Image {
  name: string;
  /** Its key under `images` in the chart's values. */
  value: string;
  dockerfile: string;
  target?: string;
}

export const IMAGES: readonly Image[] = [
  { name: 'services', value: 'services', dockerfile: 'env-images/services/Dockerfile' },
  { name: 'grader', value: 'grader', dockerfile: 'env-images/grader/Dockerfile' },
  { name: 'browser', value: 'browser', dockerfile: 'env-images/browser/Dockerfile' },
  { name: 'verilog', value: 'verilog', dockerfile: 'env-images/verilog/Dockerfile', target: 'env' },
  {
    name: 'verilog-sandbox',
    value: 'verilogSandbox',
    dockerfile: 'env-images/verilog/Dockerfile',
    target: 'sandbox',
  },
  { name: 'workspace', value: 'workspace', dockerfile: 'env-images/workspace/Dockerfile', target: 'env' },
  {
    name: 'workspace-sandbox',
    value: 'workspaceSandbox',
    dockerfile: 'env-images/workspace/Dockerfile',
    target: 'sandbox',
  },
];

/** Built only when a test asks for one. */
export const TEST_IMAGES: readonly Image[] = [
  { name: 'seaweedfs', value: 'seaweedfs', dockerfile: 'test/images/seaweedfs.Dockerfile' },
];

/** No name means all of `IMAGES`. */
export function imagesNamed(names: readonly string[], known: readonly Image[]): readonly Image[] {
  if (names.length === 0) return IMAGES;
  return names.map((name) => {
    const image = known.find((candidate) => candidate.name === name);
    if (image) return image;
    throw new Error(
      `There is no image "${name}". Choose from: ${known.map((each) => each.name).join(', ')}.`,
    );
  });
}

/** Builds and loads those images that the node lacks. Returns the references of all, by chart value. */
export async function ensureImages(
  provider: Provider,
  images: readonly Image[],
): Promise<Record<string, string>> {
  const loaded = await loadedImages(provider);
  const loading = new PQueue({ concurrency: 1 });

  /** The images of one Dockerfile go in turn, so that the stages they share are built once. */
  async function supply(family: Image[]): Promise<[value: string, reference: string][]> {
    const references: [string, string][] = [];
    for (const image of family) {
      const build = await plan(provider, image);
      references.push([image.value, build.reference]);
      if (loaded.has(build.reference)) continue;
      await provider.build(build);
      await loading.add(() => provider.load(build.reference));
    }
    return references;
  }

  const families = Map.groupBy(images, ({ dockerfile }) => dockerfile);
  return Object.fromEntries((await allFinished([...families.values()].map(supply))).flat());
}

export async function loadedImages(provider: Provider): Promise<Set<string>> {
  const list = await run(await provider.inNode([...CTR, 'images', 'list', '--quiet']));
  return new Set(list.split('\n'));
}

export async function plan(provider: Provider, { name, dockerfile, target }: Image): Promise<Build> {
  const { instructions, files, baseImages } = inputsOf(
    await readFile(join(ROOT, dockerfile), 'utf8'),
    target,
  );
  const baseVersions = await Promise.all(baseImages.map((base) => provider.baseImageVersion(base)));
  const tag = fingerprint([instructions, await fingerprintFiles(ROOT, files), baseVersions]);
  // Under localhost/, a missing image is an error rather than a pull from a stranger's repository.
  return { reference: `localhost/rollyard/${name}:${tag}`, dockerfile, target, baseImages };
}
