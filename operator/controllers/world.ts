import { evalOf } from '../api/eval.ts';
import type { Rollout } from '../api/rollout.ts';
import type { Settings } from '../api/settings.ts';
import type { Sign } from '../api/signing.ts';
import { Index } from '../kube/cache-index.ts';
import type { Kube } from '../kube/client.ts';
import type { Caches } from './caches.ts';
import { Claims } from './claims.ts';
import { Books } from './eval/book.ts';
import { GatewayView } from './gateway.ts';
import { Pools } from './pool/pools.ts';
import { Rivalry } from './pool/rivals.ts';
import { WaitingList } from './pool/waiting-list.ts';
import { Rush } from './rush.ts';
import type { Sidecars } from './sidecars.ts';

export interface Keys {
  sign: Sign;
  /** A container agent's token, the same whichever controller asks. */
  tokenFor(rolloutUID: string): string;
  publicPem: string;
}

interface Means {
  kube: Kube;
  settings: Settings;
  keys: Keys;
  sidecars: Sidecars;
}

/** Everything that the reconcilers observe. All of it can be rebuilt, so a restart loses nothing. */
export interface World extends Means, Caches {
  gateway: GatewayView;
  books: Books;
  claims: Claims;
  pools: Pools;
  waiting: WaitingList;
  rivalry: Rivalry;
  rush: Rush;
  /** By the Eval's UID. */
  rolloutsByEval: Index<Rollout>;
}

/** Call it before the caches start, and before anything else listens to them. */
export function worldOf(caches: Caches, means: Means): World {
  const { settings, keys, sidecars } = means;
  const gateway = new GatewayView(caches, keys.sign);
  const books = new Books((owner) => gateway.storeFor(owner));
  const claims = new Claims(caches, sidecars);
  const pools = new Pools(caches, {
    claims,
    sidecars,
    gateway,
    installation: {
      graderImage: settings.graderImage,
      pullSecrets: settings.pullSecrets,
      publicKey: keys.publicPem,
    },
  });
  const waiting = new WaitingList(caches, { pools, claims, books });
  return {
    ...means,
    ...caches,
    gateway,
    books,
    claims,
    pools,
    waiting,
    rivalry: new Rivalry(pools, waiting),
    rush: new Rush(),
    rolloutsByEval: new Index(caches.rollouts, (rollout) => evalOf(rollout)?.uid),
  };
}
