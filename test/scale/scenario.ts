// Fills a cluster to each size in turn, and measures it there.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../hack/lib/wait.ts';
import { verifier } from '../../operator/api/signing.ts';
import { owningRollout } from '../../operator/controllers/pod/facts.ts';
import { Kube } from '../../operator/kube/client.ts';
import { readKey } from '../../operator/services/keys.ts';
import { configOf, startControlPlane } from './control-plane.ts';
import { etcdDatabaseMiB, matchedFlows, memoryMiB, metered } from './meters.ts';
import { startNodes } from './nodes.ts';
import { install, NAMESPACE, SERVICES_LOG, WARM_PODS } from './release.ts';
import { Sidecars } from './sidecars.ts';
import { startStore } from './store.ts';
import { Trainer } from './trainer.ts';

export interface Plan {
  /** How many Rollouts stay Ready, in rising order. */
  sizes: number[];
  /** At each size: how many more are taken from creation to expiry, and how many warm starts are timed. */
  lives: number;
  samples: number;
  idleMs: number;
  /** Of an Eval that runs on top of the last size. */
  attempts: number;
}

export type Results = Awaited<ReturnType<typeof play>>;

async function play({ sizes, lives, samples, idleMs, attempts }: Plan) {
  const { etcd, apiServer } = await startControlPlane();
  const admin = Kube.load();
  const startController = await install(admin);
  const store = startStore();
  const pods = await startNodes(admin, new Sidecars(admin, verifier(await readKey('signing-key.pub'))));
  const trainer = new Trainer(new Kube(await configOf(admin, NAMESPACE, 'rollyard-client')), admin);
  await trainer.cache.start({ onError: console.error });
  let controller = startController();

  const meter = (work: () => Promise<unknown>) => metered({ controller: controller.pid!, apiServer }, work);
  const rolloutCount = () => [...trainer.cache.values()].length;
  /** Nothing is left over, every Rollout owns its pod, and the pool is full. */
  const settle = (size: number) =>
    waitUntil(`there are ${size} Rollouts, their pods and a full pool`, () => {
      const { owned = [], spare = [] } = Object.groupBy(pods.values(), (pod) =>
        owningRollout(pod) ? 'owned' : 'spare',
      );
      const isFull = spare.length === WARM_PODS && spare.every(({ status }) => status?.podIP);
      return isFull && owned.length === size && rolloutCount() === size;
    });

  async function measureAt(size: number) {
    console.error(`Filling to ${size}`);
    const added = size - rolloutCount();
    const fill = await meter(() => trainer.repeat(added, () => trainer.start()).then(() => settle(size)));
    const filledMiB = memoryMiB(controller.pid!, 'VmHWM');

    controller.kill('SIGKILL');
    await once(controller, 'exit');
    const killedMs = performance.now();
    controller = startController();
    const first = await trainer.start();
    const restartMs = performance.now() - killedMs;
    await trainer.grade(first);
    await settle(size);

    // So every size's warm starts are timed on a controller that has run the same code as often.
    const live = async () => trainer.grade(await trainer.start());
    const life = await meter(() => trainer.repeat(lives, live).then(() => settle(size)));
    const warmStartsMs = await trainer.timeStarts(samples);
    await settle(size);
    const idle = await meter(() => sleep(idleMs));
    const memory = {
      controller: memoryMiB(controller.pid!, 'VmRSS'),
      controllerPeak: Math.max(filledMiB, memoryMiB(controller.pid!, 'VmHWM')),
      apiServer: memoryMiB(apiServer, 'VmRSS'),
      etcd: memoryMiB(etcd, 'VmRSS'),
      database: etcdDatabaseMiB(),
    };
    return { size, fill, restartMs, lives, life, warmStartsMs, idle, memory };
  }

  async function measureEval(size: number) {
    console.error(`Running an Eval of ${attempts}`);
    let graded: number | undefined;
    const cost = await meter(async () => {
      const finish = await trainer.startEval(attempts);
      ({ graded } = await finish());
      await settle(size);
    });
    const controllerPeak = memoryMiB(controller.pid!, 'VmHWM');
    return { attempts, graded, cost, controllerPeak, ledgerDownloads: store.downloads };
  }

  await settle(0);
  const stages: Awaited<ReturnType<typeof measureAt>>[] = [];
  for (const size of sizes) stages.push(await measureAt(size));
  return {
    stages,
    evaluation: attempts > 0 ? await measureEval(sizes.at(-1)!) : undefined,
    flows: await matchedFlows(admin),
    complaints: readFileSync(SERVICES_LOG, 'utf8')
      .split('\n')
      .filter((line) => line !== '' && !line.startsWith('{"level":"info"')),
  };
}

if (import.meta.main) {
  // Outside the namespaces of simulate.ts, it would write over the local cluster's credentials.
  if (process.pid !== 1) throw new Error('Run test/scale/main.ts instead.');
  const results = await play(JSON.parse(process.argv[2]!));
  process.stdout.write(JSON.stringify(results), () => process.exit(0));
}
