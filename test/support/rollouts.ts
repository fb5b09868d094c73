import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Rollout } from '../../operator/api/rollout.ts';
import { copyToWorkspace, logIn, runInWorkspace } from '../../operator/tools/ssh/connection.ts';
import { site, type Site } from './site.ts';

export const RIGHT_DFF =
  'module dff(input clk, input d, output reg q); always @(posedge clk) q <= d; endmodule\n';
export const WRONG_DFF = RIGHT_DFF.replace('<= d', '<= ~d');

export async function write(rollout: Rollout, files: Record<string, string>, where: Site = site) {
  const client = await logIn(await where.gateway.tunnel(rollout.metadata, 'ssh'));
  const entries = Object.entries(files).map(([path, content]) => ({ path, content: Buffer.from(content) }));
  await copyToWorkspace(client, entries).finally(() => client.end());
}

/** A Ready Rollout whose work would score 1. */
export async function startSolved(spec = {}, where: Site = site) {
  const rollout = await where.start(spec);
  await write(rollout, { 'sources/dff.sv': RIGHT_DFF }, where);
  return rollout;
}

/** Runs a command as the agent, and throws unless it succeeds. */
export async function shell(rollout: Rollout, command: string, input = '', where: Site = site) {
  const client = await logIn(await where.gateway.tunnel(rollout.metadata, 'ssh'));
  await runInWorkspace(client, command, command, Readable.from([input])).finally(() => client.end());
}

export async function artifact({ metadata }: Rollout, digest: string, where: Site = site) {
  return where.gateway.download(
    { namespace: metadata.namespace, kind: 'rollouts', id: metadata.uid },
    digest,
  );
}

/** Writes files over the workspace of a real Rollout, and submits it. */
export async function grade(task: string, files: Record<string, string>) {
  const rollout = await site.start({ task });
  await write(rollout, files);
  const status = await site.submit(rollout);
  const log = status.artifacts?.log ? await text(await artifact(rollout, status.artifacts.log)) : '';
  await site.rollouts.delete(rollout);
  return { status, log };
}
