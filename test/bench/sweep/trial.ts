// What every group is given, and the calls that it times. Each throws unless it succeeds.
import { once } from 'node:events';
import { call, request } from '../../support/api.ts';
import { site } from '../../support/site.ts';
import { holdCli } from '../../support/ssh.ts';

export interface Trial {
  size: number;
  /** Empty, and removed afterwards. */
  folder: string;
  time: <T>(title: string, work: () => Promise<T>) => Promise<T>;
}

export async function rollyard(...args: string[]) {
  const { exitCode, stdout, stderr } = await site.cli(args);
  if (exitCode !== 0) throw new Error(`rollyard ${args.join(' ')}: ${stderr}`);
  return stdout;
}

export async function http(target: string, body?: unknown) {
  const answer = await call(target, { body });
  if (answer.status >= 300) throw new Error(`${target}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

/** Until it prints its address. */
export async function listening(...args: string[]) {
  (await holdCli(site, args)).stop();
}

export async function firstEvent(target: string) {
  const response = await request(target);
  await once(response, 'data');
  response.destroy();
}
