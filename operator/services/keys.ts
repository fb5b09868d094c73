import { createPublicKey, generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ssh2 from 'ssh2';

const MOUNT = '/run/rollyard/keys';
const JUDGE_MOUNT = '/run/rollyard/judge';

/** The content of the chart's Secret. */
export interface Keys {
  generation: string;
  replacement: string;
  'signing-key': string;
  'next-signing-key': string;
  /** This generation's, the next one's and the last one's, so that neighbours can run side by side. */
  'signing-key.pub': string;
  /** Container agents' tokens come from it. */
  'token-key': string;
  'ssh-host-key': string;
  'ssh-host-key.pub': string;
}

function newSigningKey(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function publicHalves(...privateKeys: string[]): string {
  return privateKeys
    .map((key) => createPublicKey(key).export({ type: 'spki', format: 'pem' }).toString())
    .join('');
}

/** A higher generation takes one step, which disturbs no Rollout. A new replacement keeps nothing. */
export function keysFor(generation: number, former?: Keys, replacement = ''): Keys {
  const next = newSigningKey();
  if (former && ['', former.replacement].includes(replacement)) {
    if (generation <= Number(former.generation)) return former;
    const current = former['next-signing-key'];
    return {
      ...former,
      generation: String(generation),
      'signing-key': current,
      'next-signing-key': next,
      'signing-key.pub': publicHalves(current, next, former['signing-key']),
    };
  }
  const [current, host] = [newSigningKey(), ssh2.utils.generateKeyPairSync('ed25519')];
  return {
    generation: String(generation),
    replacement,
    'signing-key': current,
    'next-signing-key': next,
    'signing-key.pub': publicHalves(current, next),
    'token-key': randomBytes(32).toString('hex'),
    'ssh-host-key': host.private,
    'ssh-host-key.pub': host.public,
  };
}

export function readKey(name: keyof Keys): Promise<string> {
  return readFile(join(MOUNT, name), 'utf8');
}

export function readJudgeKey(provider: string): Promise<string | undefined> {
  return readFile(join(JUDGE_MOUNT, provider), 'utf8').catch(() => undefined);
}
