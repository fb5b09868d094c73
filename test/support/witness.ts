import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { kube } from './site.ts';

/** Every Rollout that is seen to exist, or to become Ready, in order. */
export async function witness(namespace: string) {
  const seen = { made: new Set<string>(), ready: [] as string[], stop: new AbortController() };
  const cache = new Cache(kube, ROLLOUTS, [{ namespace }]);
  await cache.start({ signal: seen.stop.signal, onError() {} });
  cache.onChange(({ metadata, status }, _change, former) => {
    seen.made.add(metadata.uid);
    if (status.phase === 'Ready' && former?.status.phase === 'Pending')
      seen.ready.push(metadata.labels!['rollyard.dev/eval']!);
  });
  return { ...seen, [Symbol.dispose]: () => seen.stop.abort() };
}
