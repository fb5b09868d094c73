// A cluster in memory, for the HUD server.
import { PassThrough, type Duplex } from 'node:stream';
import { metadata, rollout, task } from './objects.ts';

export function taskNamed(name: string, spec = {}) {
  return { ...task(spec), metadata: metadata(name) };
}

export function shelfOf(environment: string, tasks: any[]) {
  return {
    environment,
    task: async (name: string) => tasks.find((each) => each.metadata.name === name),
    tasks: async () => tasks,
  };
}

export function fakeBackend(tasks = [taskNamed('counter', { args: { width: 8 } })]) {
  const made: any[] = [];
  const backend = {
    ...shelfOf('verilog', tasks),
    made,
    /** What each step waits for, and the status that it then gives. */
    creation: Promise.resolve() as Promise<unknown>,
    readiness: Promise.resolve({}) as Promise<object>,
    outcome: { phase: 'Graded', reward: 1, passed: true, reason: 'Submitted' } as object,
    creations: 0,
    cancelled: () => made.map(({ spec }) => spec.cancel),
    rollouts: {
      async create(spec: object) {
        const name = `rollout-${backend.creations++}`;
        await backend.creation;
        made.push({ ...rollout('Ready', spec, { prompt: `Do ${name}.` }), metadata: metadata(name) });
        return made.at(-1);
      },
      started: async (each: any) => ({ ...each, status: { ...each.status, ...(await backend.readiness) } }),
      async end(each: any, how: string, answer?: string) {
        Object.assign(each.spec, { [how]: true, answer });
        return each;
      },
      finished: async (each: any) => ({ ...each, status: { ...each.status, ...backend.outcome } }),
    },
    /** Greets, and then echoes. */
    async tunnel(each: any, capability: string): Promise<Duplex> {
      const pod = new PassThrough();
      pod.write(`${each.metadata.name} ${capability}:`);
      return pod;
    },
    solve: async () => {},
    say() {},
  };
  return backend;
}
