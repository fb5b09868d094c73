import { join } from 'node:path';
import { LOOPBACK_PORTS } from '../../operator/api/sidecar.ts';
import type { Episode, Grader, Grading, Material } from '../grader.ts';
import { Tab } from '../tab.ts';
import { goalOf, optionsSchema } from './goal.ts';
import { Pages } from './pages.ts';
import { serveApps, type AppServer } from './server.ts';
import { Session } from './session.ts';
import { loadSite } from './site.ts';
import { stateIn } from './submission.ts';
import { verdictOf } from './verdict.ts';

const WARM_UP_MS = 60_000;
const SHOW_MS = 10_000;
const DRAIN_MS = 1_000;

interface Surroundings {
  appsPort: number;
  devToolsPort: number;
  /** Holds the page's bundled script and styles. */
  pageFolder: string;
}

/** Serves 2048 and a todo list to the pod's Chromium, and grades the state in which the agent leaves them. */
export class BrowserGrader implements Grader {
  readonly needs = ['cdp', 'rfb'] as const;
  readonly optionsSchema = optionsSchema;
  readonly #surroundings: Surroundings;
  readonly #pages = new Pages();
  #server?: AppServer;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  vet({ options, args }: Material): void {
    goalOf(options, args);
  }

  async warmUp(): Promise<void> {
    const { appsPort, devToolsPort, pageFolder } = this.#surroundings;
    const site = await loadSite(pageFolder, () => this.#pages.view);
    this.#server = await serveApps(appsPort, site, this.#pages);
    // The first use of the schemas and the generator is the slow one.
    new Session(goalOf({ template: '2048-score' }, {}), 0).act({ type: 'newGame' });

    const signal = AbortSignal.timeout(WARM_UP_MS);
    const tab = await Tab.attach(devToolsPort, signal);
    try {
      await tab.send('Page.navigate', { url: `http://localhost:${this.#server.port}/` });
      await this.#pages.show(undefined, signal);
      // On a blank tab, the address bar has the keyboard.
      await tab.send('Page.bringToFront');
    } finally {
      tab.detach();
    }
  }

  async setup({ options, args, seed }: Episode): Promise<Grading> {
    const goal = goalOf(options, args);
    const session = new Session(goal, seed);
    // If this times out, the pod is at fault and not the Task, so the Rollout gets another pod.
    await this.#pages.show(session, AbortSignal.timeout(SHOW_MS));
    return {
      freeze: async ({ inTime }) => {
        if (inTime) await this.#pages.drain(AbortSignal.timeout(DRAIN_MS));
        return session.end();
      },
      grade: async (submission, tools) => {
        const verdict = verdictOf(goal, stateIn(submission));
        tools.log(verdict.message);
        return verdict;
      },
    };
  }

  /** A pod never calls this: whoever took the port next could pose as the apps. */
  close(): void {
    this.#server?.close();
  }
}

export const browserGrader: Grader = new BrowserGrader({
  appsPort: 3000,
  devToolsPort: LOOPBACK_PORTS.cdp,
  pageFolder: join(import.meta.dirname, 'page'),
});
