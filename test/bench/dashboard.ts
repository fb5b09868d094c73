import { openDashboard } from '../support/dashboard.ts';
import { site } from '../support/site.ts';
import { finishedEval } from './made-up-eval.ts';
import { timed, type Row } from './measure.ts';

const LARGE = { tasks: 1000, attempts: 10 };
const SMALL = { tasks: 1, attempts: 10 };

export async function dashboardRows(): Promise<Record<string, Row>> {
  let dashboard: Awaited<ReturnType<typeof openDashboard>> | undefined;

  /** With a new Eval and a new profile, so that neither the gateway nor the browser has anything cached. */
  async function firstView(size: typeof LARGE) {
    const { browser, url, addressOf } = (dashboard ??= await openDashboard());
    const evaluation = await finishedEval(size);
    const { origin, hash } = new URL(url);
    const localStorage = [{ name: 'rollyard-token', value: hash.replace('#token=', '') }];
    const page = await browser.newPage({
      storageState: { cookies: [], origins: [{ origin, localStorage }] },
    });
    const [ms] = await timed(async () => {
      await page.goto(addressOf(`evals/${evaluation.metadata.name}`), { waitUntil: 'commit' });
      // Looked for before each frame, which is then waited for.
      await page.evaluate(`new Promise(function look(resolve) {
        const isShown = document.querySelector('.grid .Graded');
        requestAnimationFrame(() => (isShown ? resolve() : look(resolve)));
      })`);
    });
    await page.getByText(`${(size.tasks * size.attempts).toLocaleString('en')} graded`).waitFor();
    await Promise.all([page.close(), site.evals.delete(evaluation)]);
    return ms;
  }

  return {
    dashboard: {
      name: "The dashboard's first view of a 10,000-rollout Eval",
      floor: 'the same for 10 rollouts',
      target: 2,
      samples: 7,
      sample: async () => [await firstView(LARGE), await firstView(SMALL)],
      tidy: async () => dashboard?.close(),
    },
  };
}
