import type { Logger } from 'pino';
import type { Settings } from '../api/settings.ts';
import type { Kube } from '../kube/client.ts';

export type Service = (kube: Kube, settings: Settings, log: Logger) => Promise<void>;

/** Process 1 ignores SIGTERM unless it has a handler. Any service may be killed, so tidying is a courtesy. */
export function exitOnSigterm(tidy?: () => Promise<unknown>): void {
  process.once('SIGTERM', () => void Promise.allSettled([tidy?.()]).then(() => process.exit(0)));
}

/** Playwright can reject outside any call, on what one agent's browser sends. That must not end the other episodes. */
export function survivePlaywright(log: Logger): void {
  process.on('unhandledRejection', (err) => log.error({ err }, 'A rejection was not handled'));
}
