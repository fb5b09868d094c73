import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { isOpen } from '../../api/rollout.ts';
import { mcpServer } from '../../mcp/server.ts';
import { reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

/** Serves until the client leaves. The Rollout goes on, so that a client can come back. */
export async function mcp(session: Session, name: string): Promise<void> {
  const rollout = await session.attach(name, reportWaits());
  const { prompt, endpoints, object } = rollout;
  if (!isOpen(object))
    throw new Error(`Rollout "${name}" is ${object.status.phase}, and takes no connections.`);

  const submit = (answer?: string): Promise<unknown> => session.rollouts.endIfDue(object, 'submit', answer);
  const server = serveStdio(() => mcpServer({ prompt, endpoints, submit }));
  await once(process.stdin, 'end');
  await Promise.all([server.close(), rollout.disconnect()]);
}
