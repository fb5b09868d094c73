import assert from 'node:assert/strict';
import { afterAll, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Sessions, type Session } from '../../../operator/hud/sessions.ts';

jest.useFakeTimers();
afterAll(() => void jest.useRealTimers());

const PARK_SECONDS = 10;
const ACTIONS = ['connect', 'start', 'start', 'grade', 'cancel', 'disconnect', 'resume', 'wait'] as const;
const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(), fc.nat()), {
  maxLength: 60,
  size: 'max',
});

class Work {
  fates: string[] = [];
  async cancel() {
    this.fates.push('cancelled');
  }
}

interface Expected {
  session: Session;
  state: 'connected' | 'parked' | 'gone';
  task?: Work;
  expiresAt?: number;
}

function unlessRefused<T>(work: () => T) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

test('in any history, a task stays with its session until it is graded or cancelled, once', async () => {
  const property = fc.asyncProperty(steps, async (history) => {
    const sessions = new Sessions<Work>({ capabilities: ['rfb'], clientKey: '', parkSeconds: PARK_SECONDS });
    const all: Expected[] = [];
    const fates = new Map<Work, string[]>();
    const inState = (wanted: string) => all.filter(({ state }) => state === wanted);
    const lose = (one: Expected, fate: string, state = one.state) => {
      if (one.task) fates.set(one.task, [fate]);
      Object.assign(one, { task: undefined, state });
    };
    let now = 0;

    for (const [action, who, other] of history) {
      const me = inState('connected')[who % inState('connected').length];
      if (action === 'wait') {
        now += other % PARK_SECONDS;
        jest.advanceTimersByTime((other % PARK_SECONDS) * 1000);
        for (const one of inState('parked')) if (one.expiresAt! <= now) lose(one, 'cancelled', 'gone');
      } else if (action === 'connect' || !me) {
        all.push({ session: sessions.connect(), state: 'connected' });
      } else if (action === 'start') {
        lose(me, 'cancelled');
        me.task = sessions.start(me.session, () => new Work());
        fates.set(me.task, []);
      } else if (action === 'cancel') {
        await sessions.cancel(me.session);
        lose(me, 'cancelled');
      } else if (action === 'disconnect') {
        sessions.disconnect(me.session);
        Object.assign(me, { state: me.task ? 'parked' : 'gone', expiresAt: now + PARK_SECONDS });
      } else if (action === 'grade') {
        const [owner, ...others] = me.task ? [me] : inState('parked');
        const due = others.length === 0 ? owner : undefined;
        const taken = unlessRefused(() => sessions.takeForGrading(me.session));
        assert.equal(taken, due?.task);
        taken?.fates.push('graded');
        if (due) lose(due, 'graded', due === me ? 'connected' : 'gone');
      } else {
        const wanted = all[other % all.length]!;
        const resumed = unlessRefused(() => sessions.resume(me.session, wanted.session.id));
        assert.equal(resumed, wanted === me || wanted.state === 'parked' ? wanted.session : undefined);
        if (resumed && wanted !== me) {
          lose(me, 'cancelled', 'gone');
          wanted.state = 'connected';
        }
      }

      expect([...fates.keys()].map((work) => work.fates)).toEqual([...fates.values()]);
      for (const { session, task } of all)
        assert.equal(
          unlessRefused(() => sessions.behind(session.bindings.get('rfb')!.name).task),
          task,
        );
    }

    await sessions.close();
    for (const work of fates.keys()) expect(work.fates).toHaveLength(1);
    for (const { session } of all)
      expect(() => sessions.start(session, () => new Work())).toThrow('stopping');
    expect(jest.getTimerCount()).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
