// node hack/images.ts [NAME...]: builds images into the local cluster and prints their references.
import { requireProvider } from './cluster/choose.ts';
import { ensureImages, IMAGES, imagesNamed, TEST_IMAGES } from './images/build.ts';
import { exclusively } from './lib/lock.ts';
import { main } from './lib/main.ts';

await main(async () => {
  const images = imagesNamed(process.argv.slice(2), [...IMAGES, ...TEST_IMAGES]);
  const references = await exclusively(async () => ensureImages(await requireProvider(), images));
  console.log(Object.values(references).join('\n'));
});
