import { beforeEach, expect, jest, test } from '@jest/globals';

const connectBrowser = jest.fn<() => Promise<{ isConnected(): boolean }>>();
jest.unstable_mockModule('../../../operator/tools/cdp/browser.ts', () => ({
  connectBrowser,
  currentPage: async (browser: unknown) => browser,
  browserLink: () => ({}),
}));
const { LiveRollout } = await import('../../../operator/client/live-rollout.ts');

const ready = { metadata: { name: 'r' }, status: { endpoints: { cdp: 'http://' } } };
const live = () => new LiveRollout(ready as any, {} as any, {} as any);

beforeEach(() => void connectBrowser.mockReset().mockResolvedValue({ isConnected: () => true }));

test('calls for the page at the same time share one connection', async () => {
  const rollout = live();
  await Promise.all([rollout.page(), rollout.page()]);
  expect(connectBrowser).toHaveBeenCalledTimes(1);
});

test('a connection that failed, or was lost, is made again', async () => {
  connectBrowser
    .mockRejectedValueOnce(new Error('Down.'))
    .mockResolvedValueOnce({ isConnected: () => false });
  const rollout = live();
  await expect(rollout.page()).rejects.toThrow('Down.');
  await rollout.page();
  await rollout.page();
  expect(connectBrowser).toHaveBeenCalledTimes(3);
});
