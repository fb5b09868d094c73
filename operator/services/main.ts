// The services' image runs one of these, as its first argument says.
import { pino } from 'pino';
import { settingsSchema } from '../api/settings.ts';
import { Kube } from '../kube/client.ts';
import type { Service } from './service.ts';

const SERVICES: Record<string, () => Promise<{ run: Service }>> = {
  controller: () => import('./controller.ts'),
  gateway: () => import('./gateway.ts'),
  runner: () => import('./runner.ts'),
  install: () => import('./install.ts'),
  uninstall: () => import('./uninstall.ts'),
  test: () => import('./test.ts'),
};

const name = process.argv[2] ?? '';
const load = SERVICES[name];
if (!load) throw new Error(`Expected one of ${Object.keys(SERVICES).join(', ')}, not "${name}".`);

const settings = settingsSchema.parse(JSON.parse(process.env.ROLLYARD_SETTINGS ?? '{}'));
const log = pino({ name, base: undefined, formatters: { level: (level) => ({ level }) } });
await (await load()).run(Kube.load(), settings, log);
