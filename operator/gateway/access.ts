import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { digestOf } from '../api/digest.ts';
import { GATEWAY_AUDIENCE, GRANT_AUDIENCE, type BlobOwner, type Grant } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';
import { GROUP } from '../api/meta.ts';
import type { Rollout } from '../api/rollout.ts';
import { claimedIssuer, type Verify } from '../api/signing.ts';
import type { Kube } from '../kube/client.ts';
import { ACCESS_REVIEWS, TOKEN_REVIEWS } from '../kube/resources.ts';

const REVIEW_LIFETIME_MS = 30_000;
/** Agents can reach the gateway, and must not be able to pass a flood on to the API server. */
const MAX_REVIEWS = { running: 4, queued: 256 };

/** An RBAC permission. Only the gateway serves the subresources. */
export interface Permission {
  namespace: string;
  verb: 'get' | 'list' | 'watch' | 'create' | 'patch';
  resource: BlobOwner['kind'] | 'environments';
  subresource?: 'tunnels' | 'blobs';
}

/** Such as "create rollouts/tunnels". */
export function inWords({ verb, resource, subresource }: Omit<Permission, 'namespace'>): string {
  return `${verb} ${resource}${subresource ? `/${subresource}` : ''}`;
}

type Review = 'allowed' | 'forbidden' | 'unknown';

function grantAllows({ reads, writes }: Grant, owner: BlobOwner, verb: Permission['verb']): boolean {
  return (verb === 'get' ? reads : [writes]).some(
    ({ namespace, kind, id }) => namespace === owner.namespace && kind === owner.kind && id === owner.id,
  );
}

/** Comparing hashes leaks nothing about the token through timing. */
export function isTokenOf({ spec, status }: Rollout, token: string): boolean {
  return token !== '' && [spec.access?.tokenHash, status.agentTokenHash].includes(digestOf(token));
}

/** Checks the three kinds of credential: a sidecar's grant, an agent's token, a Kubernetes identity. */
export class Access {
  readonly #kube: Kube;
  readonly #verify: Verify;
  readonly #queue = new PQueue({ concurrency: MAX_REVIEWS.running });
  readonly #reviews = new LRUCache<string, Review, { token: string; permission: Permission }>({
    max: 10_000,
    ttl: REVIEW_LIFETIME_MS,
    fetchMethod: (_key, _stale, { context }) =>
      this.#queue.add(() => this.#review(context.token, context.permission)),
  });

  constructor(kube: Kube, verify: Verify) {
    this.#kube = kube;
    this.#verify = verify;
  }

  async requireBlobs(token: string, owner: BlobOwner, verb: Permission['verb']): Promise<void> {
    if (claimedIssuer(token) !== 'rollyard') {
      return this.require(token, {
        namespace: owner.namespace,
        verb,
        resource: owner.kind,
        subresource: 'blobs',
      });
    }
    if (!grantAllows(this.requireGrant(token), owner, verb))
      throw new HttpError(403, 'The grant is for something else.');
  }

  requireGrant(token: string): Grant {
    const grant = this.#verify<Grant>(GRANT_AUDIENCE, token);
    if (!grant) throw unauthenticated();
    return grant;
  }

  /** Rejects if the token is no Kubernetes identity at all. */
  async allows(token: string, permission: Permission): Promise<boolean> {
    if (claimedIssuer(token) !== 'other') throw unauthenticated();
    const key = digestOf(JSON.stringify([token, permission]));
    if (!this.#reviews.has(key) && this.#queue.size >= MAX_REVIEWS.queued) {
      throw new HttpError(429, 'Too many new credentials at once.');
    }
    const review = await this.#reviews.fetch(key, { context: { token, permission } });
    if (review !== 'allowed' && review !== 'forbidden') throw unauthenticated();
    return review === 'allowed';
  }

  async require(token: string, permission: Permission): Promise<void> {
    if (await this.allows(token, permission)) return;
    throw new HttpError(
      403,
      `This identity may not ${inWords(permission)} in namespace "${permission.namespace}".`,
    );
  }

  async #review(token: string, permission: Permission): Promise<Review> {
    const spec = { token, audiences: [GATEWAY_AUDIENCE] };
    const { authenticated, audiences, user } = (await this.#kube.create(TOKEN_REVIEWS, undefined, { spec }))
      .status;
    if (!authenticated || !user || !audiences?.includes(GATEWAY_AUDIENCE)) return 'unknown';
    const { status } = await this.#kube.create(ACCESS_REVIEWS, undefined, {
      spec: {
        user: user.username,
        uid: user.uid,
        groups: user.groups,
        extra: user.extra,
        resourceAttributes: { group: GROUP, ...permission },
      },
    });
    return status.allowed ? 'allowed' : 'forbidden';
  }
}

function unauthenticated(): HttpError {
  return new HttpError(
    401,
    `The token is missing, expired or not for this. An account's must be for the audience ${GATEWAY_AUDIENCE}.`,
  );
}
