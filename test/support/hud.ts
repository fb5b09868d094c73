// A HUD v6 client, written from the wire specification, and as strict as the stock one. It shares no code with the server.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import * as z from 'zod';

export const FRAME_LIMIT = 65_536;

const subscore: z.ZodType = z.strictObject({
  name: z.string(),
  value: z.number().min(0).max(1),
  weight: z.number().optional(),
  children: z.lazy(() => z.array(subscore).nullish()),
  info: z.record(z.string(), z.unknown()).optional(),
});
export const gradeSchema = z.looseObject({ score: z.number(), subscores: z.array(subscore).nullish() });

const bindingSchema = z.object({
  name: z.string(),
  protocol: z.string(),
  url: z.string(),
  params: z.record(z.string(), z.string()).default({}),
});
const helloSchema = z.object({
  session_id: z.string(),
  env: z.object({ name: z.string(), version: z.string() }),
  bindings: z.array(bindingSchema),
});

export class HudClient {
  readonly socket: Socket;
  readonly closed: Promise<unknown>;
  readonly #port: number;
  #lastId = 0;
  #greeting: z.infer<typeof helloSchema> | undefined;

  constructor(port: number) {
    this.#port = port;
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => {});
    this.closed = new Promise((resolve) => this.socket.once('close', resolve));
  }

  /** Rejects with the error's code and message. `behind` goes in the same packet, after the newline. */
  async call(method: string, params?: unknown, behind = ''): Promise<any> {
    const id = ++this.#lastId;
    this.socket.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n${behind}`);
    const reply = await this.reply();
    if (reply.id !== id || reply.jsonrpc !== '2.0') throw new Error(`Not a reply to request ${id}.`);
    if ('error' in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return z.looseObject({}).parse(reply.result);
  }

  /** A byte at a time, which leaves a tunnel's first bytes alone. */
  async reply() {
    const bytes: number[] = [];
    while (bytes.at(-1) !== 10) {
      if (bytes.length > FRAME_LIMIT) throw new Error('The reply is too long.');
      const byte = this.socket.read(1);
      if (byte) bytes.push(byte[0]);
      else if (this.socket.destroyed) throw new Error('The server hung up.');
      else await Promise.race([once(this.socket, 'readable').catch(() => {}), this.closed]);
    }
    return JSON.parse(Buffer.from(bytes).toString());
  }

  async hello(session_id?: string) {
    return (this.#greeting = helloSchema.parse(await this.call('hello', { session_id })));
  }

  async start(id: string, args?: object): Promise<string> {
    return (await this.call('tasks.start', { id, args })).prompt;
  }

  async grade(answer: unknown = null): Promise<any> {
    return gradeSchema.parse(await this.call('tasks.grade', { answer }));
  }

  binding(protocol: string) {
    return this.#greeting!.bindings.find((binding) => binding.protocol === protocol)!;
  }

  async tunnel(protocol: string, firstBytes?: string) {
    const tunnel = new HudClient(this.#port);
    await tunnel.call('tunnel.open', { capability: this.binding(protocol).name }, firstBytes);
    return tunnel.socket;
  }

  /** The binding's URL, with the address of a loopback listener whose connections become tunnels. */
  async listen(protocol: string) {
    const forward = async (local: Socket) => local.pipe(await this.tunnel(protocol)).pipe(local);
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (local) => {
      forward(local.on('error', () => {})).catch(() => local.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    void this.closed.then(() => server.close());
    const url = new URL(this.binding(protocol).url);
    url.port = String((server.address() as AddressInfo).port);
    return url;
  }

  /** Resolves once the server has seen it go. */
  async leave() {
    this.socket.end().resume();
    await this.closed;
  }
}
