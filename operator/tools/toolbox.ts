import * as z from 'zod';
import type { Capability } from '../api/environment.ts';
import { messageOf } from '../api/errors.ts';
import { Fault } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import { said, type Content, type ToolDescription } from '../models/conversation.ts';
import { browserTools } from './cdp/tools.ts';
import type { Dial } from './link.ts';
import { desktopTools } from './rfb/tools.ts';
import { workspaceTools } from './ssh/tools.ts';
import { abridged, presentable } from './text.ts';
import { GatewayDown, type Tool, type Toolbox } from './tool.ts';

const MAX_ERROR_LENGTH = 2_000;

const TOOLS_OVER: Record<Capability, (dial: Dial) => Toolbox> = {
  ssh: workspaceTools,
  cdp: browserTools,
  rfb: desktopTools,
};

interface Tunnels {
  tunnel(rollout: Rollout['metadata'], capability: Capability): ReturnType<Dial>;
}

/** `browser` is a preference: a Rollout that has only the other endpoint gets the other tools. */
export function toolboxFor({ metadata, status }: Rollout, gateway: Tunnels, browser: 'cdp' | 'rfb'): Toolbox {
  const firstOf = (...capabilities: Capability[]): Capability[] =>
    capabilities.filter((capability) => status.endpoints?.[capability]).slice(0, 1);
  return toolboxOver([...firstOf('ssh'), ...firstOf(browser, 'cdp', 'rfb')], (capability) =>
    gateway.tunnel(metadata, capability),
  );
}

export function toolboxOver(
  capabilities: readonly Capability[],
  tunnel: (capability: Capability) => ReturnType<Dial>,
): Toolbox {
  const boxes = capabilities.map((capability) => TOOLS_OVER[capability](() => tunnel(capability)));
  return {
    tools: boxes.flatMap(({ tools }) => tools),
    async close() {
      await Promise.all(boxes.map((box) => box.close()));
    },
  };
}

export function describeTool({ name, description, input }: Tool): ToolDescription {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: 'input' });
  return { name, description, inputSchema };
}

/** Rejects only with `GatewayDown`, a `Fault` or the signal's reason. All else is for the agent to read. */
export async function callTool(
  tools: readonly Tool[],
  name: string,
  inputJson: string,
  signal: AbortSignal,
): Promise<{ content: Content[]; isError: boolean }> {
  try {
    signal.throwIfAborted();
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool) throw new Error(`There is no tool "${name}". Use ${tools.map((it) => it.name).join(', ')}.`);
    return { content: await tool.run(inputFor(tool, inputJson), signal), isError: false };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof GatewayDown || error instanceof Fault) throw error;
    return { content: said(presentable(abridged(messageOf(error), MAX_ERROR_LENGTH))), isError: true };
  }
}

function inputFor({ name, input }: Tool, json: string): unknown {
  let value: unknown;
  try {
    // Some servers send nothing for a tool that takes nothing.
    value = JSON.parse(json.trim() || '{}');
  } catch (error) {
    throw new Error(`The input for ${name} is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
  const { success, data, error } = input.safeParse(value);
  if (!success) throw new Error(`The input for ${name} does not fit its schema:\n${z.prettifyError(error)}`);
  return data;
}
