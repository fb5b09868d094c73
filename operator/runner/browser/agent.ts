// The built-in agents in a browser. They go through the agent's own cdp endpoint, with nothing but clicks and keys.
import type { Page } from 'playwright-core';
import { resolveArgs } from '../../api/args.ts';
import { Fault } from '../../api/result.ts';
import type { Rollout } from '../../api/rollout.ts';
import type { Task } from '../../api/task.ts';
import type { Gateway } from '../../client/gateway.ts';
import { browserLink, currentPage } from '../../tools/cdp/browser.ts';
import { playReference } from './reference.ts';

/** The Rollout's own clock ends a game long before this. */
const LIMIT_MS = 24 * 3_600_000;

export async function inBrowser(
  { metadata }: Rollout,
  gateway: Gateway,
  play: (page: Page) => Promise<void>,
): Promise<void> {
  // A whole game is one call, of any length.
  const link = browserLink(() => gateway.tunnel(metadata, 'cdp'), Infinity);
  try {
    await link.use(new AbortController().signal, LIMIT_MS, async (browser) =>
      play(await currentPage(browser)),
    );
  } finally {
    link.close();
  }
}

export async function playBuiltInApp(rollout: Rollout, { spec }: Task, gateway: Gateway): Promise<void> {
  const resolved = resolveArgs(spec.args, rollout.spec.args ?? {});
  if ('problem' in resolved) throw new Fault('InvalidArguments', resolved.problem);
  await inBrowser(rollout, gateway, (page) =>
    playReference(page, String(spec.grader.options.template), resolved.args),
  );
}
