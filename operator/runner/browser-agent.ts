import { chromium } from 'playwright-core';
import { resolveArgs } from '../api/args.ts';
import { Fault } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import type { Task } from '../api/task.ts';
import type { Gateway } from '../client/gateway.ts';
import { playReference } from './browser/reference.ts';

/** Plays through the agent's own cdp endpoint, with nothing but clicks and keys. */
export async function playBrowserTask(
  { metadata, spec }: Rollout,
  task: Task,
  gateway: Gateway,
): Promise<void> {
  const resolved = resolveArgs(task.spec.args, spec.args ?? {});
  if ('problem' in resolved) throw new Fault('InvalidArguments', resolved.problem);

  const { url, headers } = await gateway.cdp(metadata);
  const browser = await chromium.connectOverCDP(url, { headers });
  try {
    const page = browser.contexts()[0]?.pages()[0];
    if (!page) throw new Error('The browser has no page.');
    await playReference(page, String(task.spec.grader.options.template), resolved.args);
  } finally {
    await browser.close();
  }
}
