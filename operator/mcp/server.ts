// One Rollout's prompt and tools, for any MCP client to be its agent.
import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import type { Endpoints } from '../client/endpoints.ts';
import { said, type Content } from '../models/conversation.ts';

const INSTRUCTIONS =
  'These tools work in an environment of their own, apart from your other files and tools. ' +
  'Call read_task, do the task with them, and call submit.';

export interface Assignment {
  prompt: string;
  endpoints: Endpoints;
  submit(answer?: string): Promise<unknown>;
}

export function mcpServer(assignment: Assignment): McpServer {
  const { prompt, endpoints } = assignment;
  const server = new McpServer(
    { name: 'rollyard', version: manifest.version },
    { instructions: INSTRUCTIONS },
  );

  server.registerPrompt('task', { description: 'The task to do.' }, () => ({
    messages: [{ role: 'user', content: { type: 'text', text: prompt } }],
  }));
  // Many clients show prompts only to their user.
  server.registerTool(
    'read_task',
    { description: 'Returns the task to do.', annotations: { readOnlyHint: true } },
    () => resultOf(said(prompt)),
  );

  for (const { name, description, input } of endpoints.tools) {
    server.registerTool(name, { description, inputSchema: input }, async (given, { mcpReq }) => {
      const { content, isError } = await endpoints.act(name, given, mcpReq.signal);
      return resultOf(content, isError);
    });
  }

  server.registerTool(
    'submit',
    {
      description: 'Hands the work in for grading. No tool works afterwards.',
      inputSchema: z.strictObject({ answer: z.string().optional().describe('If the task asks for one.') }),
    },
    // A grader's remarks may quote the answer, so the agent gets none of them.
    ({ answer }) =>
      endpoints.inTurn(() => assignment.submit(answer)).then(() => resultOf(said('Submitted.'))),
  );
  return server;
}

function resultOf(content: Content[], isError = false): CallToolResult {
  return {
    isError,
    content: content.map((part) =>
      part.type === 'text' ? part : { type: 'image', data: part.png, mimeType: 'image/png' },
    ),
  };
}
