import { expect, test } from '@jest/globals';
import { modelErrorOf } from '../../../operator/models/errors.ts';

test.each<[object, object]>([
  [
    { status: 429, headers: { 'retry-after': '2.5' } },
    { kind: 'passing', retryAfterMs: 2500 },
  ],
  [{ status: 429, headers: { 'retry-after': '9', 'retry-after-ms': '40' } }, { retryAfterMs: 40 }],
  [{ status: 503, headers: { 'retry-after': 'Thu, 01 Jan 1970 00:00:07 GMT' } }, { retryAfterMs: 7000 }],
  [
    { status: 503, headers: { 'retry-after': 'soon' } },
    { kind: 'passing', retryAfterMs: undefined },
  ],
  [{ status: 429, code: 'insufficient_quota' }, { kind: 'lasting' }],
  [{ status: 400, code: 'context_length_exceeded' }, { kind: 'tooLong' }],
  [{ status: 400, code: 'invalid_prompt' }, { kind: 'refused' }],
  [{ status: 400, code: 'cyber_policy' }, { kind: 'refused' }],
  [{ status: 400, message: 'The input token count (1196265) exceeds the maximum' }, { kind: 'tooLong' }],
  [{ status: 400, message: 'The maximum prompt length is 131072' }, { kind: 'tooLong' }],
  [{ status: 400, message: 'Prompt too long' }, { kind: 'tooLong' }],
  [{ status: 404 }, { kind: 'lasting' }],
])('the error %j', ({ headers, ...fields }: any, meaning) => {
  expect(
    modelErrorOf(Object.assign(new Error('No.'), fields, { headers: new Headers(headers) }), 0),
  ).toMatchObject(meaning as any);
});
