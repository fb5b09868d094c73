import { expect, test } from '@jest/globals';
import { canSimulate, simulate } from '../scale/simulate.ts';

(canSimulate ? test : test.skip)(
  'the controller holds 20 simulated Rollouts through a restart, and runs more',
  async () => {
    const plan = { sizes: [20], lives: 5, samples: 1, idleMs: 0, attempts: 10 };
    const { stages, evaluation, flows, complaints } = await simulate(plan);
    const { fill, life } = stages[0]!;
    expect(complaints).toEqual([]);
    expect(fill.requests).toMatchObject({ 'create rollouts': 20, 'create pods': 20 });
    expect(life.requests).toMatchObject({ 'create pods': 5, 'patch rollouts': 5 });
    expect(evaluation).toMatchObject({ graded: 10, ledgerDownloads: 0 });
    // The sizing guide's FlowSchema.
    expect(flows.rollyard).toBeGreaterThan(0);
  },
);
