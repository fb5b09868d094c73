// make chaos [ARGS=ROLLOUTS]
import { Production } from '../support/production.ts';
import { chaos } from './chaos.ts';

const release = new Production('chaos');
try {
  await release.prepare();
  await Promise.all([release.install(), release.makeBucket()]);
  const { harm, dealt, retried } = await chaos(release, {
    rollouts: Number(process.argv[2] ?? 300),
    pauseMs: 5_000,
    say: console.error,
  });
  console.log('Faults dealt:', dealt);
  console.log('Rollouts that failed and were tried again:', retried);
  console.table(harm);
  if (Object.values(harm).some(Boolean)) process.exitCode = 1;
} finally {
  await release.remove();
}
process.exit();
