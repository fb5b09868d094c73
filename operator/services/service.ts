import type { Logger } from 'pino';
import type { Settings } from '../api/settings.ts';
import type { Kube } from '../kube/client.ts';

export type Service = (kube: Kube, settings: Settings, log: Logger) => Promise<void>;

/** Process 1 ignores SIGTERM unless it has a handler. Any service may be killed, so tidying is a courtesy. */
export function exitOnSigterm(tidy?: () => Promise<unknown>): void {
  process.once('SIGTERM', () => void Promise.allSettled([tidy?.()]).then(() => process.exit(0)));
}
