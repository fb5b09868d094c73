// The HUD control channel's wire format: one JSON-RPC 2.0 object on each line.
import type { Readable } from 'node:stream';
import * as z from 'zod';
import { messageOf } from '../api/errors.ts';
import { KiB } from '../api/limits.ts';
import { shorten } from '../api/status.ts';

/** Without the newline. A longer reply kills the client's connection. */
const MAX_FRAME_BYTES = 64 * KiB;
/** Leaves room for the envelope, with the longest id. */
const MAX_RESULT_BYTES = MAX_FRAME_BYTES - KiB;
const MAX_ID_LENGTH = 128;

const CODES = { session: -32600, method: -32601, params: -32602, other: -32000 };

/** Any other error has the code for `other`. */
export class RpcError extends Error {
  readonly code: number;

  constructor(kind: keyof typeof CODES, message: string) {
    super(message);
    this.code = CODES[kind];
  }
}

const requestSchema = z.object({
  id: z.union([z.number(), z.string().max(MAX_ID_LENGTH)]).nullish(),
  method: z.string().catch(''),
  params: z.unknown().optional(),
});
export type Request = z.infer<typeof requestSchema>;

/**
 * Undefined once the stream ends or fails, or at a line that is no request, such as a web page's POST.
 * What follows the line stays in the stream, for a tunnel.
 */
export async function readRequest(stream: Readable): Promise<Request | undefined> {
  try {
    return requestSchema.parse(JSON.parse(await readLine(stream)));
  } catch {
    return undefined;
  }
}

async function readLine(stream: Readable): Promise<string> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    const end = chunk.indexOf('\n');
    parts.push(chunk);
    bytes += end < 0 ? chunk.length : end;
    if (bytes > MAX_FRAME_BYTES) break;
    if (end < 0) continue;
    stream.unshift(chunk.subarray(end + 1));
    return Buffer.concat(parts, bytes).toString();
  }
  throw new Error('The line is unfinished, or too long.');
}

export function paramsOf<T>(schema: z.ZodType<T>, { params }: Request): T {
  const parsed = schema.safeParse(params ?? {});
  if (!parsed.success) throw new RpcError('params', z.prettifyError(parsed.error));
  return parsed.data;
}

export function fits(result: object): boolean {
  return Buffer.byteLength(JSON.stringify(result)) <= MAX_RESULT_BYTES;
}

export function resultFrame(request: Request, result: object): string {
  return frame(request, { result });
}

export function errorFrame(request: Request, error: unknown): string {
  const code = error instanceof RpcError ? error.code : CODES.other;
  return frame(request, { error: { code, message: shorten(messageOf(error), 2 * KiB) } });
}

/** A request without an id gets no reply. */
function frame({ id }: Request, body: object): string {
  return id === undefined || id === null ? '' : `${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`;
}
