import { afterEach, expect, jest, test } from '@jest/globals';
import { GatewayView } from '../../../operator/controllers/gateway.ts';

afterEach(() => void jest.useRealTimers());

const slice = (...names: string[]) => ({
  endpoints: names.map((name) => ({ targetRef: { name }, addresses: [], conditions: { ready: true } })),
});

test.each<[string, unknown[], number]>([
  ['a pod that joins is no outage', [slice('a', 'b'), 'present', slice('a')], 0],
  ['a pod that leaves is one', [slice('b'), 'present', slice('a', 'b')], 1_000],
  ['so is the deletion of their list, even once another stands in its place', [slice('a'), 'gone'], 1_000],
])('%s', (_name, change, downAtMs) => {
  jest.useFakeTimers({ now: 0 });
  const onChange = jest.fn<(listener: (...change: unknown[]) => void) => void>();
  const gatewaySlices = { onChange, values: () => [slice('b')].values() };
  const gateway = new GatewayView({ gatewaySlices } as any, () => '');
  jest.setSystemTime(1_000);
  onChange.mock.lastCall![0](...change);
  jest.setSystemTime(2_000);
  expect(gateway.downAtMs).toBe(downAtMs);
});
