// node hack/push.ts REGISTRY [NAME...]: builds and pushes images, and packages a chart that names them by digest.
import manifest from '../package.json' with { type: 'json' };
import { chooseProvider } from './cluster/choose.ts';
import { IMAGES, imagesNamed, plan } from './images/build.ts';
import { packageChart } from './images/chart.ts';
import { checkedRegistry } from './images/registry.ts';
import { exclusively } from './lib/lock.ts';
import { main } from './lib/main.ts';
import { step } from './lib/progress.ts';

await main(async () => {
  const registry = checkedRegistry(process.argv[2]);
  const images = imagesNamed(process.argv.slice(3), IMAGES);
  const values: Record<string, string> = { registry };
  await exclusively(async () => {
    const provider = await chooseProvider();
    for (const image of images) {
      const build = await plan(provider, image);
      await provider.build(build);
      const tagged = `${image.name}:${manifest.version}`;
      const destination = `${registry}/${tagged}`;
      const digest = await step(`Pushing ${destination}`, () => provider.push(build.reference, destination));
      values[image.value] = `${tagged}@${digest}`;
    }
  });
  console.log(await packageChart(values));
});
