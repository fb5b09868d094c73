import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate as settle } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { MiB } from '../../../operator/api/limits.ts';
import { MAX_UNDRAWN_BYTES, relay } from '../../../operator/gateway/api/terminal.ts';

describe('a terminal', () => {
  /** Its shell echoes what is typed. */
  function connect(tunnel = { writableLength: 0 }) {
    const page = Object.assign(new EventEmitter(), {
      OPEN: 1,
      readyState: 1,
      received: 0,
      code: 0,
      send(bytes: Buffer, done: () => void) {
        page.received += bytes.length;
        done();
      },
      close(code: number) {
        Object.assign(page, { code, readyState: 3 }).emit('close');
      },
    });
    const ended = relay(page as any, new PassThrough() as any, tunnel as any);
    async function send(message: Buffer | string) {
      page.emit('message', Buffer.from(message), typeof message !== 'string');
      await settle();
    }
    return { page, send, ended };
  }
  const flood = Buffer.alloc(MAX_UNDRAWN_BYTES + 1);

  test('sends no more until the page has drawn what it has', async () => {
    const { page, send, ended } = connect();
    await send(flood);
    await send(flood);
    expect(page.received).toBe(flood.length);
    await send(JSON.stringify({ drawn: flood.length }));
    expect(page.received).toBe(2 * flood.length);
    page.close(1000);
    await ended;
  });

  test.each([
    [8, MiB],
    [20_000, 0],
  ])('closes before it holds %d messages of %d bytes', async (count, size) => {
    const { page, send } = connect();
    for (let stalls = 0; stalls < 3; stalls++) await send(flood);
    for (let sent = 0; sent < count && !page.code; sent++) page.emit('message', Buffer.alloc(size), true);
    expect(page.code).toBe(1009);
  });

  test('closes when the pod has stopped reading its connection', async () => {
    const { page, send } = connect({ writableLength: 5 * MiB });
    await send('{"cols":80,"rows":24}');
    expect(page.code).toBe(1009);
  });

  test.each(['ls', '{"cols":0,"rows":24}', '{"drawn":-1}'])('closes at the note %s', async (note) => {
    const { page, send } = connect();
    await send(note);
    expect(page.code).toBe(1007);
  });
});
