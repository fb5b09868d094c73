// What an agent does in a Ready Rollout.
import * as z from 'zod';
import { KiB, MiB } from '../../api/limits.ts';
import { describeTool } from '../../tools/toolbox.ts';
import type { Cluster } from '../cluster.ts';
import { hangUpOf, named, TO_ACT } from '../requests.ts';
import type { Attachments } from './attachments.ts';
import { ROLLOUT, streamed, type Api } from './context.ts';
import { passToOwner } from './peers.ts';

/** JSON makes up to six bytes of each, and an agent may leave its answers unread. */
const MAX_OUTPUT_BYTES = { user: MiB, agent: 128 * KiB };

const config = { needs: TO_ACT };

const execBody = z.strictObject({
  command: z.string().min(1).describe('Bash, run in /workspace: up to 100 KiB.'),
  stdin: z.string().optional().describe('Its standard input.'),
  timeoutSeconds: z
    .number()
    .min(0.1)
    .max(24 * 3600)
    .default(120)
    .describe('Its process group is killed after this long.'),
});

const execResult = z.object({
  exitCode: z
    .int()
    .nullable()
    .describe('Null if it timed out. As in a shell, 128 and more stand for a signal.'),
  stdout: z.string().describe('As UTF-8.'),
  stderr: z.string().describe('As UTF-8.'),
  timedOut: z.boolean(),
  truncated: z.boolean().describe('Whether either output was cut: at 1 MiB, or 128 KiB for an agent.'),
});

const toolList = z.object({
  tools: z.array(
    z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
  ),
});

const actBody = z.strictObject({
  tool: z.string().max(64).describe('One of the names that `tools` gives.'),
  input: z.record(z.string(), z.unknown()).default({}).describe('As its `inputSchema` says.'),
});

const actResult = z.object({
  content: z.array(
    z.union([
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({ type: z.literal('image'), png: z.string().describe('In base64.') }),
    ]),
  ),
  isError: z.boolean().describe('The tool could not do it, and `content` tells the agent why.'),
});

export function serveActions(api: Api, cluster: Cluster, attachments: Attachments): void {
  api.post(
    `${ROLLOUT}/exec`,
    {
      config,
      schema: {
        operationId: 'exec',
        summary: 'Run a command',
        params: named,
        body: execBody,
        response: { 200: execResult },
      },
    },
    async ({ params, body: { command, ...options }, caller }, reply) => {
      const { endpoints } = await attachments.to(params);
      return endpoints.commands.exec(command, {
        ...options,
        maxBytes: MAX_OUTPUT_BYTES[caller],
        signal: hangUpOf(reply),
      });
    },
  );

  api.get(
    `${ROLLOUT}/screenshot`,
    {
      config,
      schema: {
        operationId: 'screenshot',
        summary: 'Take a screenshot',
        params: named,
        response: streamed('image/png'),
      },
    },
    async ({ params }, reply) => {
      const png = await (await attachments.to(params)).endpoints.screenshot(hangUpOf(reply));
      return reply.type('image/png').send(png);
    },
  );

  api.get(
    `${ROLLOUT}/tools`,
    {
      config,
      schema: {
        operationId: 'listTools',
        summary: "List a model's tools",
        params: named,
        response: { 200: toolList },
      },
    },
    async ({ params }) => ({ tools: (await attachments.to(params)).endpoints.tools.map(describeTool) }),
  );

  api.post(
    `${ROLLOUT}/act`,
    {
      config,
      preHandler: passToOwner(cluster),
      schema: {
        operationId: 'act',
        summary: 'Use one of those tools',
        params: named,
        body: actBody,
        response: { 200: actResult },
      },
    },
    async ({ params, body }, reply) =>
      (await attachments.to(params)).endpoints.act(body.tool, body.input, hangUpOf(reply)),
  );
}
