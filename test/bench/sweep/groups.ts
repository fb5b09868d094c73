import { hud, mcp } from './agents.ts';
import { attempts, exported, results } from './evals.ts';
import { largeFile, submission } from './files.ts';
import { episode, judge } from './models.ts';
import { browser, rollouts } from './rollouts.ts';
import { gdpval, tasks } from './tasks.ts';

export const GROUPS = {
  tasks: { unit: 'Tasks', sizes: [10, 999], run: tasks },
  file: { unit: 'MiB', sizes: [1, 200], run: largeFile },
  submission: { unit: 'files', sizes: [9, 900], run: submission },
  results: { unit: 'attempts', sizes: [10, 10_000, 100_000], run: results },
  browser: { unit: 'todo items', sizes: [1, 90], run: browser },
  rollouts: { unit: 'Rollouts', sizes: [10, 2_000], run: rollouts },
  gdpval: { unit: 'files', sizes: [10, 20_000], run: gdpval },
  export: { unit: 'attempts', sizes: [10, 2_000], run: exported },
  attempts: { unit: 'Rollouts', sizes: [2, 20], run: attempts },
  mcp: { unit: 'KiB', sizes: [1, 4_000], run: mcp },
  hud: { unit: 'MiB', sizes: [1, 200], run: hud },
  episode: { unit: 'steps', sizes: [3, 300], run: episode },
  judge: { unit: 'checks', sizes: [1, 100], run: judge },
};
