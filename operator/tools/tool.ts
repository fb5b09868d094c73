import type * as z from 'zod';
import type { Content } from '../models/conversation.ts';

/** Something that an agent can do through a Rollout's endpoints. Each is defined once, for every provider. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** An object, with a description on each field. */
  input: z.ZodType<Input>;
  /**
   * Resolves with bounded, well-formed content, and stops soon after the signal aborts. It rejects with
   * `GatewayDown` only if it has done nothing, so that it can be run again, and with a `Fault` if the gateway
   * is lost under it. Any other error is for the agent to read.
   */
  run(input: Input, signal: AbortSignal): Promise<Content[]>;
}

/** The tools for one Rollout. They connect when first used, and again after a connection is lost. */
export interface Toolbox {
  tools: readonly Tool[];
  close(): Promise<void>;
}

/** The gateway itself could not be reached, which no agent can bring about. */
export class GatewayDown extends Error {}
