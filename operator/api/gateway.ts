// The gateway's addresses and credentials, as its callers need them.
import type { IncomingMessage } from 'node:http';
import type { ObjectName } from './meta.ts';

export const GATEWAY_PORTS = {
  http: 8080,
  /** The same, if the chart names a certificate. */
  https: 8443,
  ssh: 2222,
  rfb: 5900,
  /** Accepts connections and nothing more. NetworkPolicy forbids it to rollouts, which is how they test it. */
  canary: 8081,
};

export const HEALTH_PATH = '/healthz';
export const OPENAPI_PATH = '/v1/openapi.json';
export const DASHBOARD_PATH = '/ui/';

/** The API server's proxy consumes `Authorization`, so the gateway's tokens have their own header. */
export const TOKEN_HEADER = 'rollyard-token';

/** The query is for clients that cannot set a header, such as a page's WebSocket. */
export function tokenIn({ headers, url = '' }: Pick<IncomingMessage, 'headers' | 'url'>): string {
  const bearer = /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1];
  return String(
    headers[TOKEN_HEADER] ?? bearer ?? new URLSearchParams(/\?.*/.exec(url)?.[0]).get('token') ?? '',
  );
}

/** The audience of the Kubernetes tokens that the gateway accepts, and the API server does not. */
export const GATEWAY_AUDIENCE = 'gateway.rollyard.dev';

/** The account that OpenSSH serves in every pod. */
export const AGENT_USER = 'agent';

export const GRANT_AUDIENCE = 'grant';

/** Blobs belong to a Task, by name, or to a Rollout or an Eval, by UID. */
export const OWNER_KINDS = ['tasks', 'rollouts', 'evals'] as const;

export interface BlobOwner {
  namespace: string;
  kind: (typeof OWNER_KINDS)[number];
  id: string;
}

/** What the controller lets a sidecar, or itself, do at the store. It also opens the judge. */
export interface Grant {
  writes: BlobOwner;
  reads: BlobOwner[];
}

export function filesOf({ namespace, name }: ObjectName): BlobOwner {
  return { namespace, kind: 'tasks', id: name };
}

export function artifactsOf({ namespace, uid }: { namespace: string; uid: string }): BlobOwner {
  return { namespace, kind: 'rollouts', id: uid };
}

export function ledgerOf({ namespace, uid }: { namespace: string; uid: string }): BlobOwner {
  return { namespace, kind: 'evals', id: uid };
}

/** A trace is stored in numbered pieces, and read whole. */
export function tracePath({ namespace, kind, id }: BlobOwner, piece?: number): string {
  return `/v1/namespaces/${namespace}/${kind}/${id}/trace${piece === undefined ? '' : `/${piece}`}`;
}

export function blobPath({ namespace, kind, id }: BlobOwner, digest: string): string {
  return `/v1/namespaces/${namespace}/${kind}/${id}/blobs/${digest}`;
}

/** In the path, since the API server's proxy drops the query of a WebSocket. */
export const VIEW_ONLY = 'view-only';

export function tunnelPath({ namespace, name }: ObjectName, capability: string, viewOnly = false): string {
  return `/v1/namespaces/${namespace}/rollouts/${name}/tunnels/${capability}${viewOnly ? `/${VIEW_ONLY}` : ''}`;
}

export function cdpPath({ namespace, name }: ObjectName): string {
  return `/v1/namespaces/${namespace}/rollouts/${name}/cdp`;
}

export function loginOf({ namespace, name }: ObjectName): string {
  return `${name}.${namespace}`;
}

/** A namespace has no dot in it, so the last dot divides the two. */
export function rolloutOfLogin(user: string): ObjectName {
  const dot = user.lastIndexOf('.');
  return { name: user.slice(0, Math.max(dot, 0)), namespace: user.slice(dot + 1) };
}

/** A tunnel emits this before it ends, if it was not the pod that hung up. */
export const SEVERED = 'severed';

export const MAX_FILES_IN_BATCH = 64;
export const TRACE_NAME = 'trace';

/** One of a Rollout's stored files, by its digest or as its trace. */
export interface ArtifactName {
  uid: string;
  name: string;
}

export function keyOfArtifact({ uid, name }: ArtifactName): string {
  return `${uid}/${name}`;
}

export function batchPath(namespace: string, files: readonly ArtifactName[]): string {
  return `/v1/namespaces/${namespace}/blobs?files=${files.map(keyOfArtifact).join(',')}`;
}
