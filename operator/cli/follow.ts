import { isOver, type Eval } from '../api/eval.ts';
import { exitAs } from './exit.ts';
import { startProgress } from './progress.ts';
import { endedIn, isWaiting, progressOf, secondsLeft, type Mark } from './reports/eval.ts';
import type { Session } from './session.ts';

/** A shorter wait, such as for the controller's first look, is not worth a line. */
const PATIENCE_MS = 2_000;

export function waysBack(session: Session, { metadata: { name } }: Eval): string {
  return [
    `${name} carries on in the cluster.`,
    `  To follow it:  ${session.command(`attach ${name}`)}`,
    `  To cancel it:  ${session.command(`cancel eval/${name}`)}`,
  ].join('\n');
}

/** Shows an Eval's progress until it is over. An interruption ends this process, and not the Eval. */
export async function follow(session: Session, evaluation: Eval): Promise<Eval> {
  if (isOver(evaluation)) return evaluation;
  const progress = startProgress();
  let since: Mark | undefined;
  let current = evaluation;
  let explained: string | undefined;
  let notice: NodeJS.Timeout | undefined;

  function show(latest: Eval): Eval {
    current = latest;
    const { status } = latest;
    const now = { atMs: Date.now(), ended: endedIn(status) };
    // Time spent suspended says nothing about the pace.
    since = status.phase === 'Running' ? (since ?? now) : undefined;
    if (status.total)
      progress.show(
        now.ended,
        status.total,
        progressOf(status, since && secondsLeft(since, now, status.total)),
      );
    if (isWaiting(status)) notice ??= setTimeout(explainWait, PATIENCE_MS);
    return latest;
  }

  /** Not twice in a row for one reason, since a busy cluster gives it again and again. */
  function explainWait(): void {
    const { reason, message } = current.status;
    notice = undefined;
    if (!isWaiting(current.status) || reason === explained) return;
    explained = reason;
    progress.say(`${reason}: ${message}`);
  }

  function detach(signal: NodeJS.Signals): void {
    progress.stop();
    console.error(waysBack(session, evaluation));
    exitAs(signal);
  }

  process.on('SIGINT', detach).on('SIGTERM', detach);
  progress.say(`Following ${evaluation.metadata.name}. Ctrl-C leaves it running.`);
  try {
    return show(await session.evals.finished(show(evaluation), show));
  } finally {
    process.off('SIGINT', detach).off('SIGTERM', detach);
    clearTimeout(notice);
    progress.stop();
  }
}
