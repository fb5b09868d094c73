import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { requireOpen } from '../../api/rollout.ts';
import { mcpServer } from '../../mcp/server.ts';
import { reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

/** Serves until the client leaves. The Rollout goes on, so that a client can come back. */
export async function mcp(session: Session, name: string): Promise<void> {
  const rollout = await session.attach(name, reportWaits());
  const { prompt, endpoints, object } = rollout;
  requireOpen(object);

  const { rollouts } = session;
  const submit = async (answer?: string): Promise<void> =>
    rollouts.submitAsAgent(await rollouts.get(name), answer);
  const server = serveStdio(() => mcpServer({ prompt, endpoints, submit }));
  await once(process.stdin, 'end');
  await Promise.all([server.close(), rollout.disconnect()]);
}
