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
        if (owner && others.length === 0) {
          sessions.takeForGrading(me.session).fates.push('graded');
          lose(owner, 'graded', owner === me ? 'connected' : 'gone');
        } else expect(() => sessions.takeForGrading(me.session)).toThrow(/no task|are parked/);
      } else {
        const wanted = all[other % all.length]!;
        const resume = () => sessions.resume(me.session, wanted.session.id);
        if (wanted === me || wanted.state === 'parked') {
          expect(resume()).toBe(wanted.session);
          if (wanted !== me) lose(me, 'cancelled', 'gone');
          wanted.state = 'connected';
        } else expect(resume).toThrow('unknown, expired or still connected');
      }

      expect([...fates.keys()].map((work) => work.fates)).toEqual([...fates.values()]);
      const misled = all.filter(({ session, task }) => {
        try {
          return sessions.behind(session.bindings.get('rfb')!.name).task !== task;
        } catch {
          return task !== undefined;
        }
      });
      expect(misled).toEqual([]);
    }

    await sessions.close();
    for (const work of fates.keys()) expect(work.fates).toHaveLength(1);
    for (const { session } of all)
      expect(() => sessions.start(session, () => new Work())).toThrow('stopping');
    expect(jest.getTimerCount()).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
