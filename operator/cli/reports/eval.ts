// An Eval in words. Wherever there is a mean, the faults are beside it.
import type { Usage } from '../../api/agent.ts';
import type { Eval, EvalStatus } from '../../api/eval.ts';
import { NO_JUDGE } from '../../api/judge.ts';
import { inOrder } from '../../results/flat.ts';
import type { Row } from '../../results/ledger.ts';
import { summarize } from '../../results/summary.ts';
import { harmless } from '../output.ts';
import { counted, oneLine, score } from './phrases.ts';
import { table } from './table.ts';

/** How many attempts had ended at some moment. */
export interface Mark {
  atMs: number;
  ended: number;
}

export function endedIn({ graded = 0, failed = 0, cancelled = 0 }: EvalStatus): number {
  return graded + failed + cancelled;
}

/** At the pace between two marks, and undefined until there is one. */
export function secondsLeft(from: Mark, to: Mark, total: number): number | undefined {
  if (to.ended <= from.ended) return undefined;
  return Math.ceil(((total - to.ended) * (to.atMs - from.atMs)) / (to.ended - from.ended) / 1000);
}

function roughly(seconds: number): string {
  if (seconds < 100) return `${seconds}s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 100 ? `${minutes}m` : `${(minutes / 60).toFixed(1)}h`;
}

export function isWaiting({ phase, reason }: EvalStatus): boolean {
  return phase === 'Pending' || phase === 'Suspended' || (phase === 'Running' && reason !== 'Running');
}

export function progressOf(status: EvalStatus, seconds?: number): string {
  const { meanReward, failed = 0, running = 0, reason } = status;
  const activity = isWaiting(status) ? reason : `${running} running`;
  const left = seconds ? `, about ${roughly(seconds)} left` : '';
  return `mean ${score(meanReward)} (${counted(failed, 'fault')}), ${activity}${left}`;
}

function taskTable(rows: readonly Row[]): string {
  const lines = [...Map.groupBy(inOrder(rows), ({ task }) => task)].map(([task, attempts]) => {
    const { meanReward, standardError, graded, failed, total, usage } = summarize(attempts);
    const passes = attempts.filter(({ passed }) => passed).length;
    const tokens = (usage.inputTokens + usage.outputTokens).toLocaleString('en');
    return [task, score(meanReward), score(standardError), failed, `${graded}/${total}`, passes, tokens];
  });
  return table(['TASK', 'MEAN', 'SE', 'FAULTS', 'GRADED', 'PASSED', 'TOKENS'], lines);
}

function meanLine(status: EvalStatus): string {
  const { meanReward, standardError, graded = 0, total = 0, failed = 0, cancelled, retried } = status;
  const error = standardError === undefined ? '' : ` ± ${score(standardError)} (standard error)`;
  const counts = [
    `${graded} of ${total} graded`,
    counted(failed, 'fault'),
    cancelled && `${cancelled} cancelled`,
    retried && `${retried} retried`,
  ];
  return `${meanReward === undefined ? 'none' : score(meanReward)}${error}; ${counts.filter(Boolean).join(', ')}`;
}

function passLine({ passAtK = [] }: EvalStatus, allTasks: number): string {
  return passAtK
    .map(({ k, value, tasks }) => {
      const scope = tasks < allTasks ? ` (${tasks} of ${allTasks} Tasks)` : '';
      return `@${k} ${score(value)}${scope}`;
    })
    .join(', ');
}

function faultLines({ faults = [] }: EvalStatus, rows: readonly Row[]): string[] {
  return faults.map(({ reason, count }) => {
    const example = rows.find((row) => row.phase === 'Failed' && row.reason === reason);
    return `${count} ${reason}${example ? `, such as ${example.task}: ${oneLine(example.message ?? '')}` : ''}`;
  });
}

function tokenLine({ inputTokens, cachedTokens, outputTokens, steps }: Usage): string {
  const [input, cached, output] = [inputTokens, cachedTokens, outputTokens].map((n) =>
    n.toLocaleString('en'),
  );
  return `${input} in (${cached} cached), ${output} out, over ${counted(steps, 'step')}`;
}

export function reportOn({ metadata, status }: Eval, rows: readonly Row[]): string {
  const { phase, reason, message, judges = [], usage } = status;
  if (rows.length === 0) return harmless(`${metadata.name}: ${phase} (${reason}): ${message}`);
  const facts = {
    Eval: [`${metadata.name}: ${phase}`],
    Mean: [meanLine(status)],
    'Pass@k': [passLine(status, new Set(rows.map(({ task }) => task)).size)],
    Faults: faultLines(status, rows),
    Tokens: usage?.steps ? [tokenLine(usage)] : [],
    Judge: judges.map((judge) =>
      judge === NO_JUDGE ? 'none: Tasks that have a judge were scored by their checks alone' : judge,
    ),
  };
  const totals = Object.entries(facts).flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, index) => (index === 0 ? label : '').padEnd(8) + line),
  );
  return harmless([taskTable(rows), '', ...totals].join('\n'));
}
