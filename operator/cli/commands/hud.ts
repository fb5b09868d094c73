import { ENVIRONMENTS, type Environment } from '../../api/environment.ts';
import { TASKS } from '../../api/task.ts';
import type { Backend } from '../../hud/attempt.ts';
import { taskRows, type Catalogue } from '../../hud/catalogue.ts';
import { serveHud } from '../../hud/server.ts';
import { exitAs } from '../exit.ts';
import { judgeIn, type JudgeFlags } from '../flags.ts';
import { harmless, printJson, reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

interface Flags extends JudgeFlags {
  port: number;
  park: number;
  printTasks?: boolean;
}

/** Serves until it is interrupted. */
export async function hud(session: Session, environment: string, flags: Flags): Promise<void> {
  const { kube, namespace, rollouts } = session;
  await session.requireServed();
  const { capabilities } = (await environmentNamed(session, environment)).spec;
  const catalogue: Catalogue = {
    environment,
    task: (name) => kube.get(TASKS, { namespace, name }),
    tasks: () => session.tasks(),
  };
  if (flags.printTasks) return printJson(await taskRows(catalogue));

  const gateway = await session.gateway();
  const backend: Backend = {
    rollouts,
    judge: judgeIn(flags),
    tunnel: ({ metadata }, capability) => gateway.tunnel(metadata, capability),
    async solve(rollout) {
      const { act } = await import('../../runner/agents.ts');
      return act({ ...rollout, spec: { ...rollout.spec, agent: { reference: {} } } }, kube, gateway);
    },
    reportWaits,
    say: (line) => console.error(harmless(line)),
  };
  const server = await serveHud(
    { ...catalogue, ...backend },
    { port: flags.port, parkSeconds: flags.park, capabilities },
  );
  const stop = (signal: NodeJS.Signals): void => void server.close().then(() => exitAs(signal));
  process.once('SIGINT', stop).once('SIGTERM', stop).once('SIGHUP', stop);
  console.log(server.url);
  console.error(`Serving ${environment}. Pass this address to \`hud eval\` as --runtime. Ctrl-C stops it.`);
}

async function environmentNamed({ kube, namespace }: Session, name: string): Promise<Environment> {
  const { items } = await kube.list(ENVIRONMENTS, { namespace });
  const environment = items.find(({ metadata }) => metadata.name === name);
  if (environment) return environment;
  const known = items.map(({ metadata }) => metadata.name).join(', ') || 'none';
  throw new Error(`There is no Environment "${name}" in namespace "${namespace}". It has: ${known}.`);
}
