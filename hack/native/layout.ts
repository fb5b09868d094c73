// Where things are in the native cluster.
import { join } from 'node:path';
import { LOCAL, STATE } from '../lib/paths.ts';

export const NODE_NAME = 'node1';
export const NODE_IP = '10.243.0.1';
export const POD_CIDR = '10.244.0.0/16';
export const SERVICE_CIDR = '10.96.0.0/16';
export const DNS_IP = '10.96.0.10';
export const API_PORT = 6443;

/** Kubernetes' own programs, which outlive `make down`. */
export const NODE_TOOLS = join(LOCAL, 'node-tools');
export const CONFIG = join(STATE, 'config');
export const PKI = join(STATE, 'pki');
export const LOGS = join(STATE, 'log');

export function nodeTool(name: string): string {
  return join(NODE_TOOLS, 'bin', name);
}
