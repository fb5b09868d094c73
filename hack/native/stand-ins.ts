// Images that normally come from a registry, made instead from Debian's and conda-forge's packages.
import { copyFile, mkdir, mkdtempDisposable, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { inputsOf } from '../images/inputs.ts';
import { fingerprint } from '../lib/fingerprint.ts';
import { STATE } from '../lib/paths.ts';
import { step } from '../lib/progress.ts';
import { locate, run } from '../lib/run.ts';
import { buildah, buildImage, hasImage } from './buildah.ts';
import { nodeTool } from './layout.ts';
import { COREDNS_VERSION, DEBIAN_SUITE } from './prerequisites.ts';

export const PAUSE_IMAGE = 'localhost/pause:1';
export const COREDNS_IMAGE = 'localhost/coredns:1';
/** What the manual's examples would pull. */
export const EXAMPLE_IMAGES = ['busybox:1.37', `node:24-${DEBIAN_SUITE}-slim`];
export const DEBIAN_IMAGE = `debian:${DEBIAN_SUITE}-slim`;

interface StandIn {
  dockerfile: string[];
  /** The version of what `gather` takes, where a change calls for a new image. */
  version?: string;
  /** Fills the build context. */
  gather?(context: string): Promise<unknown>;
}

const STAND_INS: Record<string, StandIn> = {
  [DEBIAN_IMAGE]: {
    dockerfile: [
      'FROM scratch',
      'ADD root.tar /',
      'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
      'CMD ["bash"]',
    ],
    gather: bootstrapDebian,
  },
  [`node:24-${DEBIAN_SUITE}-slim`]: {
    dockerfile: [`FROM ${DEBIAN_IMAGE}`, 'COPY local/ /usr/local/', 'CMD ["node"]'],
    version: process.version,
    gather: (context) => copyNode(join(context, 'local')),
  },
  'mambaorg/micromamba:2': {
    dockerfile: ['FROM scratch', 'COPY micromamba /bin/micromamba'],
    gather: async (context) => copyFile(await locate('micromamba'), join(context, 'micromamba')),
  },
  'busybox:1.37': {
    dockerfile: [
      `FROM ${DEBIAN_IMAGE} AS debian`,
      'RUN apt-get update && apt-get install -y busybox-static && install -D /bin/busybox /out/bin/busybox \\',
      ' && chroot /out /bin/busybox --install -s /bin',
      'FROM scratch',
      'COPY --from=debian /out/ /',
      'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
      'CMD ["sh"]',
    ],
  },
  [PAUSE_IMAGE]: {
    dockerfile: ['FROM scratch', 'COPY pause /pause', 'USER 65535', 'ENTRYPOINT ["/pause", "-P"]'],
    gather: async (context) => copyFile(await locate('catatonit'), join(context, 'pause')),
  },
  [COREDNS_IMAGE]: {
    dockerfile: ['FROM scratch', 'COPY coredns /coredns', 'USER 65535', 'ENTRYPOINT ["/coredns"]'],
    version: COREDNS_VERSION,
    gather: (context) => copyFile(nodeTool('coredns'), join(context, 'coredns')),
  },
};

function standInFor(name: string): StandIn & { baseImages: string[] } {
  const standIn = STAND_INS[name];
  if (!standIn)
    throw new Error(`The base image ${name} has no stand-in. Add one to hack/native/stand-ins.ts.`);
  return { ...standIn, baseImages: inputsOf(standIn.dockerfile.join('\n')).baseImages };
}

export function standInVersion(name: string): string {
  const { dockerfile, version, baseImages } = standInFor(name);
  return fingerprint([dockerfile, version, baseImages.map(standInVersion)]);
}

const ensured = new Map<string, Promise<void>>();

/** Builds that run side by side share their bases. */
export function ensureStandIn(name: string): Promise<void> {
  const made = ensured.get(name) ?? makeStandIn(name);
  ensured.set(name, made);
  return made;
}

async function makeStandIn(name: string): Promise<void> {
  const standIn = standInFor(name);
  const reference = `localhost/stand-in:${standInVersion(name)}`;
  if (await hasImage(reference)) return;
  for (const base of standIn.baseImages) await ensureStandIn(base);
  await step(`Making a stand-in for ${name}`, async () => {
    await using context = await mkdtempDisposable(join(STATE, 'context-'));
    const dockerfile = join(context.path, 'Dockerfile');
    await writeFile(dockerfile, standIn.dockerfile.join('\n'));
    await standIn.gather?.(context.path);
    await buildImage({ reference: name, dockerfile }, context.path);
    await buildah('tag', name, reference);
  });
}

function bootstrapDebian(context: string): Promise<string> {
  const slim = ['doc', 'info', 'locale', 'man'].map(
    (folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*/*`,
  );
  // As in the real image, installing a package starts no service and waits for no disk.
  const noServices = `--customize-hook=printf '#!/bin/sh\\nexit 101\\n' | install /dev/stdin "$1/usr/sbin/policy-rc.d"`;
  return run([
    'unshare',
    '--mount',
    'mmdebstrap',
    '--variant=minbase',
    ...slim,
    noServices,
    '--dpkgopt=force-unsafe-io',
    '--aptopt=Acquire::Languages "none"',
    DEBIAN_SUITE,
    join(context, 'root.tar'),
  ]);
}

/** Node and its libraries get a folder of their own: in lib/ itself they would replace Debian's OpenSSL. */
async function copyNode(prefix: string): Promise<void> {
  const toolchain = dirname(dirname(process.execPath));
  const linked = await run(['ldd', process.execPath]);
  const libraries = [...linked.matchAll(/=> (.+) \(0x/g)]
    .map(([, path = '']) => path)
    .filter((path) => path.startsWith(toolchain));
  const home = join(prefix, 'lib/node');
  for (const folder of [join(home, 'bin'), join(home, 'lib'), join(prefix, 'bin')])
    await mkdir(folder, { recursive: true });
  for (const library of libraries) await copyFile(library, join(home, 'lib', basename(library)));
  await copyFile(process.execPath, join(home, 'bin/node'));
  await symlink('../lib/node/bin/node', join(prefix, 'bin/node'));
}
