// What a real API server does too rarely to wait for.
import { expect, test } from '@jest/globals';
import { PODS } from '../../../operator/kube/resources.ts';
import { watch } from '../../../operator/kube/watch.ts';
import { fakeApiServer } from './fake-api-server.ts';

const object = (resourceVersion: string) => ({ metadata: { name: 'é', resourceVersion } });
const line = (type: string, content: object) => `${JSON.stringify({ type, object: content })}\n`;
const list = (resourceVersion: string) => JSON.stringify({ items: [], metadata: { resourceVersion } });

test('a watch resumes from its bookmark, survives half a line, and lists again when its version expires', async () => {
  const replies = [
    list('1'),
    line('ADDED', object('2')) + line('BOOKMARK', object('7')),
    '{"type":"MODI',
    line('ERROR', { code: 410, message: 'Too old.' }),
    list('20'),
    line('DELETED', object('21')),
  ];
  const asked: unknown[] = [];
  using server = await fakeApiServer((request, response) => {
    asked.push(new URL(request.url!, 'http://host').searchParams.get('resourceVersion'));
    response.end(replies.shift());
  });

  const seen: string[] = [];
  for await (const { type } of watch(server.kube, PODS, {}, { onError: () => void seen.push('error') })) {
    seen.push(type);
    if (type === 'DELETED') break;
  }
  expect(seen).toEqual(['LISTED', 'ADDED', 'error', 'LISTED', 'DELETED']);
  expect(asked).toEqual([null, '1', '7', '7', null, '20']);
});
