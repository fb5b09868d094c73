// A client's side of the handshake, up to ClientInit.
import type { Peer } from './peer.ts';
import { SECURITY, SECURITY_RESULT, utf8, VERSION } from './wire.ts';

async function refusalBy(server: Peer): Promise<Error> {
  return new Error(await server.text(await server.u32()));
}

export async function chooseSecurity(server: Peer, type: number): Promise<void> {
  const greeting = await server.text(VERSION.length);
  if (greeting !== VERSION) throw new Error(`Expected RFB 3.8, not ${JSON.stringify(greeting)}.`);
  server.send(utf8(VERSION));
  const offered = await server.read(await server.u8());
  if (offered.length === 0) throw await refusalBy(server);
  if (!offered.includes(type)) throw new Error(`Expected security type ${type}, not ${offered.join(', ')}.`);
  server.send([type]);
}

export async function requireAdmission(server: Peer): Promise<void> {
  if ((await server.u32()) !== SECURITY_RESULT.ok) throw await refusalBy(server);
}

export async function enterWithoutLogin(server: Peer): Promise<void> {
  await chooseSecurity(server, SECURITY.none);
  await requireAdmission(server);
}
