// node hack/images.ts [NAME...]: builds images into the local cluster and prints their references.
import { requireProvider } from './cluster/choose.ts';
import { ensureImages, IMAGES, TEST_IMAGES, type Image } from './images/build.ts';
import { exclusively } from './lib/lock.ts';
import { main } from './lib/main.ts';

function imageNamed(name: string): Image {
  const image = [...IMAGES, ...TEST_IMAGES].find((candidate) => candidate.name === name);
  if (image) return image;
  throw new Error(
    `There is no image "${name}". Choose from: ${IMAGES.map((known) => known.name).join(', ')}.`,
  );
}

await main(async () => {
  const names = process.argv.slice(2);
  const images = names.length > 0 ? names.map(imageNamed) : IMAGES;
  const references = await exclusively(async () => ensureImages(await requireProvider(), images));
  console.log(Object.values(references).join('\n'));
});
