import { agentSchema, type AgentRequest } from '../api/agent.ts';
import { messageOf } from '../api/errors.ts';
import { modelName } from '../api/model.ts';

export interface AgentFlags {
  agent: string;
  baseUrl?: string;
  secret?: string;
  browser?: 'cdp' | 'rfb';
  system?: string;
  temperature?: number;
  maxSteps?: number;
  maxTokens?: number;
  extra?: string;
}

/** In place of the schema's own words, where those would quote a pattern. */
const EXPECTATIONS: Record<string, string> = {
  baseUrl: 'Expected an http:// or https:// address, with no credentials or query.',
  secret: 'Expected the name of a Secret that starts with "agent-".',
  extra: 'Expected a JSON object.',
};

function flagFor(field: string): string {
  return `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function parseExtra(json: string): Record<string, unknown> {
  try {
    return JSON.parse(json) as Record<string, unknown>;
  } catch (error) {
    throw new Error(`--extra: ${messageOf(error)}`);
  }
}

/** Holds only what was asked for, and leaves the defaults to the cluster. */
export function agentIn(flags: AgentFlags): AgentRequest {
  const { agent, baseUrl, secret, browser, system, temperature, maxSteps, maxTokens } = flags;
  const extra = flags.extra === undefined ? undefined : parseExtra(flags.extra);
  const settings = { baseUrl, secret, browser, system, temperature, maxSteps, maxTokens, extra };

  if (agent === 'reference' || agent === 'none') {
    const [stray] = Object.entries(settings).find(([, value]) => value !== undefined) ?? [];
    if (stray) throw new Error(`${flagFor(stray)} is for a model, and needs --agent PROVIDER/MODEL.`);
    return { [agent]: {} };
  }
  if (!modelName.safeParse(agent).success)
    throw new Error(
      `--agent: Expected reference, none or PROVIDER/MODEL, such as anthropic/claude-haiku-4-5, not "${agent}".`,
    );

  const request = { model: { name: agent, ...settings } };
  const [issue] = agentSchema.safeParse(request).error?.issues ?? [];
  if (!issue) return request;
  const field = String(issue.path[1]);
  throw new Error(`${flagFor(field)}: ${EXPECTATIONS[field] ?? issue.message}`);
}
