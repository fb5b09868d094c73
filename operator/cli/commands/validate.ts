import PQueue from 'p-queue';
import { validate as validateTask, type Validation } from '../../client/validate.ts';
import { AttendedRollouts } from '../attended-rollouts.ts';
import { choiceIn, chosenTasks, type ChoiceFlags } from '../choice.ts';
import { tidyOnInterrupt } from '../exit.ts';
import { judgeIn, type JudgeFlags, type OutputFlags } from '../flags.ts';
import { harmless, printJson } from '../output.ts';
import { counted } from '../reports/phrases.ts';
import type { Session } from '../session.ts';

interface ValidateFlags extends OutputFlags, JudgeFlags, ChoiceFlags {
  runs?: number;
  concurrency: number;
  wrong: boolean;
}

export async function validate(session: Session, names: string[], flags: ValidateFlags): Promise<void> {
  const { output, runs, concurrency } = flags;
  const tasks = await chosenTasks(session, choiceIn(names, flags) ?? { selector: {} }, flags);

  const queue = new PQueue({ concurrency });
  const rollouts = new AttendedRollouts(session.kube, session.namespace);
  tidyOnInterrupt(() => {
    queue.pause();
    console.error('Cancelling the Rollouts that are under way.');
    return rollouts.cancelAwaited();
  });
  const findings = await Promise.all(
    tasks.map(async ({ metadata, spec }) => {
      const wrong = flags.wrong ? spec.wrong : [];
      const options = { judge: judgeIn(flags), wrong, runs, queue };
      const finding = await validateTask(rollouts, metadata.name, options);
      if (!output && !queue.isPaused) console.log(lineFor(finding));
      return finding;
    }),
  ).finally(() => queue.clear());

  const invalid = findings.filter(({ problems }) => problems.length > 0).map(({ task }) => task);
  const others = invalid.length > 0 ? ` Not valid: ${invalid.join(', ')}.` : '';
  if (output) printJson(findings);
  else console.log(`${findings.length - invalid.length} of ${findings.length} Tasks are valid.${others}`);
  if (invalid.length === 0) return;
  console.error('These are the Tasks in the cluster. After editing a folder, run `rollyard sync` first.');
  process.exitCode = 1;
}

function lineFor({ task, rewards, wrong, judge, problems }: Validation): string {
  if (problems.length > 0)
    return harmless(
      [`FAIL  ${task}`, ...problems.map((problem) => problem.replaceAll('\n', '\n        '))].join(
        '\n      ',
      ),
    );
  const how = judge === undefined ? '' : ` (judge: ${judge})`;
  const { length } = Object.keys(wrong);
  const caught = length === 0 ? '' : `, ${counted(length, 'wrong answer')} caught`;
  return `ok    ${task}: reference ${rewards.reference}, none ${rewards.none}${how}${caught}`;
}
