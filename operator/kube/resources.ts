// The built-in kinds that Rollyard uses.
import type { V1ConfigMap, V1EndpointSlice, V1Pod, V1Secret, V1Service } from '@kubernetes/client-node';
import type { KubeObject, Resource } from '../api/meta.ts';

type Stored<T> = Omit<T, 'metadata'> & KubeObject;

export type Pod = Stored<V1Pod>;
export type Service = Stored<V1Service>;
export type EndpointSlice = Stored<V1EndpointSlice>;

export interface Lease extends KubeObject {
  spec?: { holderIdentity?: string };
}

export const PODS: Resource<Pod> = { apiVersion: 'v1', plural: 'pods' };
export const SERVICES: Resource<Service> = { apiVersion: 'v1', plural: 'services' };
export const SECRETS: Resource<Stored<V1Secret>> = { apiVersion: 'v1', plural: 'secrets' };
export const CONFIG_MAPS: Resource<Stored<V1ConfigMap>> = { apiVersion: 'v1', plural: 'configmaps' };
export const SERVICE_ACCOUNTS: Resource<KubeObject> = { apiVersion: 'v1', plural: 'serviceaccounts' };
export const NAMESPACES: Resource<KubeObject> = { apiVersion: 'v1', plural: 'namespaces' };
export const EVENTS: Resource<KubeObject> = { apiVersion: 'v1', plural: 'events' };
export const LEASES: Resource<Lease> = { apiVersion: 'coordination.k8s.io/v1', plural: 'leases' };
export const ENDPOINT_SLICES: Resource<EndpointSlice> = {
  apiVersion: 'discovery.k8s.io/v1',
  plural: 'endpointslices',
};
export const NETWORK_POLICIES: Resource<KubeObject> = {
  apiVersion: 'networking.k8s.io/v1',
  plural: 'networkpolicies',
};

export const CRDS: Resource<KubeObject> = {
  apiVersion: 'apiextensions.k8s.io/v1',
  plural: 'customresourcedefinitions',
};
export const TOKEN_REVIEWS: Resource<{
  status: {
    authenticated?: boolean;
    audiences?: string[];
    user?: { username: string; uid?: string; groups?: string[]; extra?: object };
  };
}> = { apiVersion: 'authentication.k8s.io/v1', plural: 'tokenreviews' };
export const ACCESS_REVIEWS: Resource<{ status: { allowed: boolean } }> = {
  apiVersion: 'authorization.k8s.io/v1',
  plural: 'subjectaccessreviews',
};
