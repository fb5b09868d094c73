import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../api/errors.ts';
import { installedVersion } from '../doctor/cluster.ts';
import type { OutputFlags } from '../flags.ts';
import { complain, printJson } from '../output.ts';
import { withSession, type GlobalFlags, type Session } from '../session.ts';

const PATIENCE_MS = 5_000;

export async function version(flags: GlobalFlags & OutputFlags & { client?: true }): Promise<void> {
  const versions: Record<string, string> = { client: manifest.version };

  async function ask(session: Session): Promise<void> {
    const call = { path: '/version', timeoutMs: PATIENCE_MS };
    versions.kubernetes = (await session.kube.request<{ gitVersion: string }>(call)).gitVersion;
    await session.requireServed();
    versions.server = (await installedVersion(session)) ?? 'unknown';
  }

  if (!flags.client) await withSession(flags, ask).catch((error: unknown) => complain(messageOf(error)));
  if (flags.output) return printJson(versions);
  for (const part of ['Client', 'Server', 'Kubernetes']) {
    const number = versions[part.toLowerCase()];
    if (number) console.log(`${part}: ${number}`);
  }
}
