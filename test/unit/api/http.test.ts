import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { expect, test } from '@jest/globals';
import { refusalIn } from '../../../operator/api/http.ts';

test.each([
  ['takes the message from JSON', 'application/json', '{"message":"Busy."}', 'Busy.'],
  ['takes plain text as it is', 'text/plain', 'Busy.\n', 'Busy.'],
  ['names the status for want of a body', 'application/json', '', 'HTTP 503'],
  ['names the status if the message is no text', 'application/json', '{"message":{}}', 'HTTP 503'],
  ['keeps the status if a proxy calls its text JSON', 'application/json', 'no upstream', 'no upstream'],
])('a refusal %s', async (_name, type, body, message) => {
  const response = Object.assign(new PassThrough().end(body), {
    statusCode: 503,
    headers: { 'content-type': type, 'retry-after': '2' },
  });
  expect(await refusalIn(response as unknown as IncomingMessage)).toMatchObject({
    status: 503,
    message,
    retryAfterSeconds: 2,
  });
});
