// The sandbox's side of the process that parses files.
import { once } from 'node:events';
import { MiB } from '../../../../operator/api/limits.ts';
import type { Format, Part } from '../../document.ts';
import { MAX_HEAP_BYTES } from './limits.ts';
import { decodeParts, type Job, type Reply, type Request } from './messages.ts';
import { launch } from './processes.ts';
import { Resident, type Allowance } from './resident.ts';
import { Unreadable } from './unreadable.ts';

export const parser = new Resident('the parser', async (home, life) => {
  // A dynamic import gives the program a file of its own in a bundle too.
  const { PROGRAM } = await import('./parser-main.ts');
  const heap = [
    `--max-old-space-size=${MAX_HEAP_BYTES / MiB}`,
    '--min-semi-space-size=8',
    '--max-semi-space-size=8',
  ];
  const child = launch([process.execPath, ...heap, PROGRAM], home, life, [
    'ignore',
    'ignore',
    'ignore',
    'ipc',
  ]);
  const [greeting]: unknown[] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
  if (greeting !== 'ready') throw new Error(`it ended with ${child.exitCode ?? child.signalCode}`);
  // A message that cannot be sent means that the process has died, which is reported as such.
  return child.on('error', () => {});
});

export async function preload(formats: readonly Format[]): Promise<void> {
  const { child } = await parser.start();
  child.send({ preload: formats } satisfies Request);
}

export async function parse(
  job: Job,
  allowance: Allowance,
): Promise<{ parts: Part[] } | { toRecalculate: string }> {
  const reply = await parser.run(allowance, ({ child }) => {
    child.send(job satisfies Request);
    return new Promise<Reply>((resolve) => child.once('message', resolve));
  });
  if ('unreadable' in reply) throw new Unreadable(reply.unreadable);
  if ('fault' in reply) throw new Error(reply.fault);
  return 'parts' in reply ? { parts: decodeParts(reply.parts) } : reply;
}
