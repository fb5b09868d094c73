import { text } from 'node:stream/consumers';
import { entriesOf, type Entry } from '../api/archive.ts';
import { filesOf } from '../api/gateway.ts';
import { Fault } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import { taskDigest, TASKS, type Task, type WrongAnswer } from '../api/task.ts';
import type { Gateway } from '../client/gateway.ts';
import type { Kube } from '../kube/client.ts';
import { CommandFailed, copyToWorkspace, logIn, runInWorkspace } from '../tools/ssh/connection.ts';
import { inBrowser, playBuiltInApp } from './browser/agent.ts';
import { follow, STEPS_FILE, stepsIn } from './browser/steps.ts';

type Work = Pick<WrongAnswer, 'files' | 'run' | 'answer'> & { title: string };

/** Does the work of a Rollout's built-in agent, and resolves with the text to submit. It may be cut short and run again. */
export async function act(rollout: Rollout, kube: Kube, gateway: Gateway): Promise<string | undefined> {
  const { metadata, spec, status } = rollout;
  const { reference, wrong } = spec.agent ?? {};
  if (!reference && !wrong) return undefined;
  const task = await kube.get(TASKS, { namespace: metadata.namespace, name: spec.task });
  if (!task || taskDigest(task) !== status.provenance?.taskDigest) {
    throw new Fault(
      'AgentError',
      `Task "${spec.task}" changed after it was staged, so its solution may not fit.`,
    );
  }
  if (reference && task.spec.grader.name === 'browser') {
    await playBuiltInApp(rollout, task, gateway);
    return undefined;
  }

  const work = wrong ? wrongAnswerOf(task, wrong.name) : solutionOf(task);
  const files = entriesOf(work.files, (digest) => gateway.download(filesOf(task.metadata), digest));
  if (files.length > 0 || work.run)
    await (status.endpoints?.ssh ? overSsh : overCdp)(work, files, rollout, gateway);
  return work.answer;
}

function solutionOf({ metadata, spec: { solution, solve, answer } }: Task): Work {
  if (solution.length === 0 && !solve && answer === undefined)
    throw new Fault('InvalidTask', `Task "${metadata.name}" has no solution files.`);
  return { title: "The Task's solve command", files: solution, run: solve, answer };
}

function wrongAnswerOf({ metadata, spec }: Task, name: string): Work {
  const known = spec.wrong?.find((answer) => answer.name === name);
  if (!known) throw new Fault('InvalidAgent', `Task "${metadata.name}" has no wrong answer "${name}".`);
  return { title: `The command of wrong answer "${name}"`, ...known };
}

/** Through the agent's own endpoint, which proves that an agent could do the same. */
async function overSsh(
  { title, run }: Work,
  files: Entry[],
  { metadata }: Rollout,
  gateway: Gateway,
): Promise<void> {
  const shell = await logIn(await gateway.tunnel(metadata, 'ssh'));
  try {
    await copyToWorkspace(shell, files);
    if (run) await runInWorkspace(shell, title, run);
  } catch (error) {
    throw error instanceof CommandFailed ? new Fault('AgentError', error.message) : error;
  } finally {
    shell.end();
  }
}

async function overCdp({ run }: Work, files: Entry[], rollout: Rollout, gateway: Gateway): Promise<void> {
  const file = files.find(({ path }) => path === STEPS_FILE);
  if (!file || run)
    throw new Fault('InvalidTask', `In a browser, an answer is a file named ${STEPS_FILE}, with no command.`);
  const steps = stepsIn(
    'open' in file ? await text(await file.open()) : 'content' in file ? String(file.content) : '',
    STEPS_FILE,
  );
  await inBrowser(rollout, gateway, (page) => follow(page, steps));
}
