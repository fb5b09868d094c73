import type { ClientRequest, IncomingHttpHeaders, ServerResponse } from 'node:http';
import { finished, pipeline } from 'node:stream';
import { open, type Call, type Destination } from './http.ts';

const HOP_BY_HOP_HEADERS = ['connection', 'expect', 'host', 'keep-alive', 'transfer-encoding', 'upgrade'];

export function endToEnd(headers: IncomingHttpHeaders): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !HOP_BY_HOP_HEADERS.includes(name));
  return Object.fromEntries(kept) as Record<string, string>;
}

/**
 * Opens a request whose answer goes to `response` as it comes. The caller sends the body, and handles any
 * error before an answer.
 */
export function forward(destination: Destination, call: Call, response: ServerResponse): ClientRequest {
  const onward = open(destination, { ...call, timeoutMs: 0 });
  finished(response, (hangUp) => hangUp && onward.destroy());
  return onward
    .on('error', () => response.headersSent && response.destroy())
    .on('response', (answer) => {
      const { statusCode = 502, headers } = answer;
      // Nobody reads the rest of a refused body.
      if (statusCode >= 400) response.setHeader('connection', 'close');
      response.writeHead(statusCode, endToEnd(headers)).flushHeaders();
      pipeline(answer, response, () => {});
    });
}
