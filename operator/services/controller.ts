import { createHmac } from 'node:crypto';
import { hostname } from 'node:os';
import { signer } from '../api/signing.ts';
import { Controller } from '../controllers/controller.ts';
import { Election } from '../kube/leader.ts';
import { readKey } from './keys.ts';
import { serveMetrics } from './observability.ts';
import { exitOnSigterm, type Service } from './service.ts';

export const run: Service = async (kube, settings, log) => {
  const tokenKey = await readKey('token-key');
  const keys = {
    sign: signer(await readKey('signing-key')),
    tokenFor: (uid: string) => createHmac('sha256', tokenKey).update(uid).digest('hex'),
    publicPem: await readKey('signing-key.pub'),
  };
  const election = new Election(kube, {
    lease: {
      namespace: settings.namespace,
      name: process.env.ROLLYARD_LEASE ?? `${settings.name}-controller`,
    },
    // A restarted container keeps its pod's name, and so takes its own lease back at once.
    identity: hostname(),
    durationMs: 15_000,
    onError: (err) => log.warn({ err }, 'The lease could not be read or written'),
  });
  exitOnSigterm(() => election.resign());

  serveMetrics();
  await election.win();
  log.info({ namespaces: settings.namespaces }, 'Leading');
  await Promise.all([
    election.hold().then(() => process.exit(1)),
    new Controller(kube, settings, keys, log).exportMetrics().start(),
  ]);
};
