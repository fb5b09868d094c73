// A conversation with a model, in no provider's terms.
import type { ToolCall, Usage } from '../api/agent.ts';

/** An image is a PNG, in base64. */
export type Content = { type: 'text'; text: string } | { type: 'image'; png: string };

export interface ToolResult {
  id: string;
  content: Content[];
  isError: boolean;
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  /** For the trace alone. */
  reasoning?: string;
  calls: ToolCall[];
  /** The provider's own form, with signed reasoning that holds only while all before it is unchanged. */
  native?: unknown;
}

export type Message =
  { role: 'user'; content: Content[] } | AssistantMessage | { role: 'tool'; results: ToolResult[] };

type JsonSchema = Record<string, unknown>;

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  /** With tools the conversation is expected to go on, and is cached. */
  tools?: readonly ToolDescription[];
  answerSchema?: JsonSchema;
  maxReplyTokens?: number;
  temperature?: number;
  /** Fields of the provider's request, laid over the others. */
  extra?: Record<string, unknown>;
}

export interface Reply {
  message: AssistantMessage;
  stop: 'done' | 'cutShort' | 'refused';
  usage: Omit<Usage, 'steps'>;
}

/** Makes one request. Rejects with a `ModelError`. */
export type Model = (request: ModelRequest, signal: AbortSignal) => Promise<Reply>;

export function said(text: string): Content[] {
  return [{ type: 'text', text }];
}
