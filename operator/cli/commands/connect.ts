import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Capability } from '../../api/environment.ts';
import { messageOf } from '../../api/errors.ts';
import { AGENT_USER } from '../../api/gateway.ts';
import { LOOPBACK } from '../../api/http.ts';
import { isOpen, requireOpen } from '../../api/rollout.ts';
import { splice } from '../../api/streams.ts';
import type { OutputFlags } from '../flags.ts';
import { complain, reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

const SCHEMES: Record<Capability, string> = { ssh: `ssh://${AGENT_USER}@`, cdp: 'http://', rfb: 'vnc://' };

type Flags = OutputFlags & Partial<Record<`${Capability}Port`, number>>;

export async function connect(session: Session, name: string, flags: Flags): Promise<void> {
  const { rollouts } = session;
  const rollout = await rollouts.started(await rollouts.get(name), reportWaits());
  requireOpen(rollout);
  const gateway = await session.gateway();
  const servers: Server[] = [];

  async function publish(capability: Capability): Promise<[Capability, string]> {
    const dial = (): Promise<Duplex> => gateway.tunnel(rollout.metadata, capability);
    // Whatever would refuse every connection is better said now.
    (await dial()).on('error', () => {}).destroy();
    const server = createServer({ noDelay: true }, (socket) => void forward(socket, dial));
    servers.push(server.listen(flags[`${capability}Port`] ?? 0, LOOPBACK));
    await once(server, 'listening');
    return [capability, `${SCHEMES[capability]}${LOOPBACK}:${(server.address() as AddressInfo).port}`];
  }

  try {
    const urls: [Capability, string][] = [];
    for (const capability of Object.keys(rollout.status.endpoints ?? {}))
      urls.push(await publish(capability as Capability));
    console.log(flags.output ? JSON.stringify(Object.fromEntries(urls)) : urls.map(hintFor).join('\n'));
    await rollouts.until(rollout, (latest) => !isOpen(latest));
    console.error(`${name} takes no more connections.`);
  } finally {
    for (const server of servers) server.close();
  }
}

async function forward(socket: Socket, dial: () => Promise<Duplex>): Promise<void> {
  socket.on('error', () => {});
  try {
    splice(socket, await dial());
  } catch (error) {
    complain(messageOf(error));
    socket.destroy();
  }
}

function hintFor([capability, url]: [Capability, string]): string {
  // Every pod has a host key of its own, which is not worth remembering.
  return capability === 'ssh' ? `ssh -o NoHostAuthenticationForLocalhost=yes ${url}` : `${capability} ${url}`;
}
