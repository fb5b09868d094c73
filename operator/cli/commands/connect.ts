import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { AGENT_USER } from '../../api/gateway.ts';
import { messageOf } from '../../api/http.ts';
import { isOpen } from '../../api/rollout.ts';
import { splice } from '../../api/streams.ts';
import { reportWaits, type OutputFlags } from '../output.ts';
import type { Session } from '../session.ts';

const LOOPBACK = '127.0.0.1';

export async function connect(
  session: Session,
  name: string,
  flags: OutputFlags & { sshPort?: number },
): Promise<void> {
  const { rollouts } = session;
  const rollout = await rollouts.started(await rollouts.get(name), reportWaits());
  const gateway = await session.gateway();
  // Whatever would refuse every connection is better said now.
  (await gateway.tunnel(rollout.metadata, 'ssh')).on('error', () => {}).destroy();

  async function forward(socket: Socket): Promise<void> {
    socket.on('error', () => {});
    try {
      splice(socket, await gateway.tunnel(rollout.metadata, 'ssh'));
    } catch (error) {
      console.error(`rollyard: ${messageOf(error)}`);
      socket.destroy();
    }
  }

  const server = createServer({ noDelay: true }, (socket) => void forward(socket)).listen(
    flags.sshPort ?? 0,
    LOOPBACK,
  );
  await once(server, 'listening');
  const ssh = `ssh://${AGENT_USER}@${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  // Every pod has a host key of its own, which is not worth remembering.
  console.log(flags.output ? JSON.stringify({ ssh }) : `ssh -o NoHostAuthenticationForLocalhost=yes ${ssh}`);

  await rollouts.until(rollout, (latest) => !isOpen(latest)).finally(() => server.close());
  console.error(`${name} takes no more connections.`);
}
