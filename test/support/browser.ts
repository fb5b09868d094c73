import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { chromium } from 'playwright-core';
import { digestOf } from '../../operator/api/digest.ts';
import type { Rollout } from '../../operator/api/rollout.ts';
import { PATIENCE_MS } from './eventually.ts';
import { connectViewer } from './rfb.ts';
import { artifact } from './rollouts.ts';
import { site } from './site.ts';
import { forwardToGateway } from './ssh.ts';

export const TOKEN = 'agents token';

let forward;
const closers: (() => unknown)[] = [];
beforeAll(async () => void (forward = await forwardToGateway(site, 'http')));
afterEach(async () => {
  await Promise.allSettled(closers.splice(0).map(async (close) => close()));
  await site.tidy();
});
afterAll(() => forward.stop());

export function closeAfterTest(close: () => unknown) {
  closers.push(close);
}

export function startBrowser(task: string, spec = {}) {
  return site.start({ task, access: { tokenHash: digestOf(TOKEN) }, ...spec });
}

/** A URL below the Rollout's cdp endpoint, as it is reached through the port-forward. */
export function cdpUrl({ status }: Rollout, path = '', token = TOKEN) {
  const { pathname } = new URL(status.endpoints!.cdp!);
  return `http://127.0.0.1:${forward.port}${pathname}${path}?token=${encodeURIComponent(token)}`;
}

export async function pageAt(url: string, options = {}) {
  const browser = await chromium.connectOverCDP(url, options);
  closeAfterTest(() => browser.close());
  const context = browser.contexts()[0]!;
  context.setDefaultTimeout(PATIENCE_MS);
  return context.pages()[0]!;
}

export const pageOf = (rollout: Rollout) => pageAt(cdpUrl(rollout));

export async function viewerOf({ metadata }: Rollout, viewOnly = false) {
  const viewer = await connectViewer(await site.gateway.tunnel(metadata, 'rfb', { viewOnly }));
  closeAfterTest(() => viewer.close());
  return viewer;
}

/** Submits, and reads what the sidecar stored of the agent's actions. */
export async function submitWithEvents(rollout: Rollout) {
  const status = await site.submit(rollout);
  const lines = (await text(await artifact(rollout, status.artifacts!.events!))).trim().split('\n');
  return { status, events: lines.map((line) => JSON.parse(line)) };
}
