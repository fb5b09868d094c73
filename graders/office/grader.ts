import { posix } from 'node:path';
import { messageOf } from '../../operator/api/errors.ts';
import { NO_JUDGE } from '../../operator/api/judge.ts';
import { allOrNothing, Fault, subscoreLines, type Verdict } from '../../operator/api/result.ts';
import type { Files } from '../../operator/api/submission.ts';
import type { Episode, Grader, GradingTools, Judge } from '../grader.ts';
import type { Sandbox } from '../sandbox/client.ts';
import type { Step } from '../sandbox/protocol.ts';
import { locateDeliverables, matchDeliverables } from './deliverables.ts';
import { formatOf } from './document.ts';
import { hear } from './hearing.ts';
import { modulesIn, sourceOf } from './modules.ts';
import { checkStep, exhibitStep, inputsStep, loadStep, readStep, type StepOutcome } from './steps.ts';
import { INPUTS, officeTaskOf, optionsSchema, type OfficeTask } from './task.ts';
import { requireAllChecks, verdictOf } from './verdict.ts';

/** A judge that fails is given up this long before the deadline, so that the Rollout can name it as the cause. */
const REPORTING_MS = 500;

/** All that grading knows besides the submission. */
type Case = OfficeTask & Pick<Episode, 'args' | 'prompt'> & { judge?: Judge };

/** Grades office documents with the Task's own check script and a judge. */
export const officeGrader: Grader = {
  needs: ['ssh', 'sandbox'],
  optionsSchema,

  vet(material) {
    officeTaskOf(material);
    for (const [path, content] of modulesIn(material.hidden)) sourceOf(path, content);
  },

  async setup(episode, tools) {
    const { sandbox } = tools;
    const task = officeTaskOf(episode);
    const { deliverables } = task;
    const isJudged = Object.keys(task.rubric.axes).length > 0;
    const [judge, inputs] = await Promise.all([
      isJudged ? tools.judge() : undefined,
      tools.visible((path) => path.startsWith(INPUTS) && formatOf(path) !== undefined),
      prepare(sandbox, loadStep, { modules: modulesIn(episode.hidden), deliverables }),
    ]);

    // The inputs are read while the agent works. It could upset that, so a failure counts only once it is gone.
    const readInputs = (): Promise<void> => prepare(sandbox, inputsStep, inputs);
    const early = readInputs();
    early.catch(() => {});

    return {
      collects: (list) => locateDeliverables(deliverables, list),
      extras: deliverables
        .map((path) => ({ path: posix.dirname(path), isFolder: true as const }))
        .filter(({ path }) => path !== '.'),
      judge: isJudged ? (judge?.model ?? NO_JUDGE) : undefined,
      async grade(submission, gradingTools) {
        await early.catch(readInputs);
        const verdict = await grade({ ...episode, ...task, judge }, submission, gradingTools);
        for (const line of subscoreLines(verdict.subscores)) gradingTools.log(line);
        return isJudged && !judge
          ? { ...verdict, message: `Checks only, with no judge. ${verdict.message}` }
          : verdict;
      },
    };
  },
};

/** Runs the Task's code or reads its files. Even if that kills the sandbox, the agent is not to blame. */
async function onBehalfOfTask<Input, Output>(
  sandbox: Sandbox,
  step: Step<Input, Output>,
  input: Input,
): Promise<Output> {
  try {
    return await sandbox.run(step, input);
  } catch (error) {
    throw error instanceof Fault ? error : new Fault('GraderError', messageOf(error));
  }
}

async function prepare<Input>(sandbox: Sandbox, step: Step<Input, StepOutcome>, input: Input): Promise<void> {
  const { problem } = await onBehalfOfTask(sandbox, step, input);
  if (problem !== undefined) throw new Fault('InvalidTask', problem);
}

async function grade(
  { deliverables, rubric, args, prompt, judge }: Case,
  submission: Files,
  { sandbox, deadlineMs }: GradingTools,
): Promise<Verdict> {
  const matches = matchDeliverables(
    deliverables,
    [...submission.keys()].map((path) => ({ path, modifiedMs: 0 })),
  );
  const files = new Map<string, Buffer>();
  for (const wanted of deliverables) {
    const path = matches.get(wanted) ?? wanted;
    const content = submission.get(path);
    if (!content)
      return allOrNothing(false, `There is no ${wanted}, nor a file that is clearly meant for it.`);
    files.set(path, content);
  }
  const { problem } = await sandbox.run(readStep, files);
  if (problem !== undefined) return allOrNothing(false, problem);

  const report = await onBehalfOfTask(sandbox, checkStep, args);
  requireAllChecks(rubric, report);
  const hearing =
    judge &&
    (await hear(rubric, {
      brief: prompt,
      exhibits: (maxBytes) => sandbox.run(exhibitStep, maxBytes),
      ask: (question) => judge.ask(question, deadlineMs - REPORTING_MS),
    }));
  const verdict = verdictOf(rubric, report, hearing);
  return { ...verdict, message: `${verdict.message} Graded ${[...files.keys()].join(' and ')}.` };
}
