import * as z from 'zod';

/** A unit of work that the sidecar asks for and the sandbox does. Both ends import its description. */
export interface Step<Input, Output> {
  name: string;
  /** Only its type: the sidecar is trusted, so what it sends needs no check. */
  input?: Input;
  output: z.ZodType<Output>;
  /** The step ends its own work by then, so a later reply means that the sandbox is stuck. */
  limitMs: number;
}

export const MAX_REQUEST_BYTES = 64 * 2 ** 20;
export const MAX_REPLY_BYTES = 4 * 2 ** 20;

/** It travels in V8's own form, which takes maps and bytes as they are. A reply is JSON, which is safe from anybody. */
export interface Request {
  step: string;
  input: unknown;
}

export const replySchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), output: z.unknown() }),
  z.object({ ok: z.literal(false), error: z.string() }),
]);
export type Reply = z.infer<typeof replySchema>;
