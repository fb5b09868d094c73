// Data goes to standard output, and progress to standard error.
import { subscoreLines } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import type { Progress } from '../client/rollouts.ts';

/** Messages and logs quote what an agent wrote, which must not drive the user's terminal. */
export function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function complain(message: string): void {
  console.error(harmless(`rollyard: ${message}`));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}

export function outcomeOf({ status: { phase, reason, reward } }: Rollout): string {
  return `${phase} (${reason})${reward === undefined ? '' : `, reward ${reward}`}`;
}

export function summaryOf(rollout: Rollout): string {
  const { message, subscores = [] } = rollout.status;
  const parts = subscoreLines(subscores).map((line) => `  ${line}`);
  return harmless([`${rollout.metadata.name}: ${outcomeOf(rollout)}`, message, ...parts].join('\n'));
}

/** Kubernetes words a routine wait like a failure, so the line first says that it is none. */
export function waitLine(name: string, { reason, message }: Rollout['status']): string {
  return harmless(`${name} is waiting (${reason}): ${message}`);
}

/** Says why a Rollout waits, once for each reason. */
export function reportWaits(): Progress {
  let last: string | undefined;
  return ({ metadata, status }) => {
    if (status.phase !== 'Pending' || status.reason === last) return;
    last = status.reason;
    console.error(waitLine(metadata.name, status));
  };
}
