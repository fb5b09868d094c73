import { randomBytes } from 'node:crypto';
import type { Capability } from '../api/environment.ts';
import { AGENT_USER } from '../api/gateway.ts';

/** A capability, as a client is told of it. */
export interface Binding {
  name: string;
  protocol: string;
  url: string;
  params: Record<string, string>;
}

/** The client puts a listener of its own into each URL, but older ones do so only for loopback. */
const KINDS: Record<Capability, Binding> = {
  ssh: {
    name: 'shell',
    protocol: 'ssh/2',
    url: 'ssh://127.0.0.1:2222',
    params: { user: AGENT_USER, shell: 'bash', cwd: '/workspace' },
  },
  cdp: { name: 'browser', protocol: 'cdp/1.3', url: 'http://127.0.0.1:9222', params: {} },
  rfb: { name: 'screen', protocol: 'rfb/3.8', url: 'rfb://127.0.0.1:5900', params: {} },
};

export function newSessionId(): string {
  return `sess-${randomBytes(16).toString('hex')}`;
}

/** A tunnel names no session, so the name alone must find it, and be its credential. */
export function newBinding(capability: Capability, clientKey: string): Binding {
  const kind = KINDS[capability];
  return {
    ...kind,
    name: `${kind.name}-${randomBytes(16).toString('hex')}`,
    params: { ...kind.params, ...(capability === 'ssh' && { client_key: clientKey }) },
  };
}
