// The names of an Eval's Rollouts.
import type { Eval } from '../api/eval.ts';
import { nameStem } from '../api/meta.ts';
import type { Rollout } from '../api/rollout.ts';

/** One Rollout of one attempt. */
export interface Try {
  slot: number;
  /** From 1. */
  number: number;
}

/** With the UID in it, so that an Eval made again under its name meets none of its predecessor's Rollouts. */
function prefixOf({ metadata: { name, uid } }: Eval): string {
  return `${nameStem(name, 48)}-${uid.slice(0, 5)}-`;
}

export function nameOfTry(evaluation: Eval, { slot, number }: Try): string {
  return `${prefixOf(evaluation)}${slot}-${number}`;
}

export function tryOf(evaluation: Eval, { metadata: { name } }: Rollout): Try | undefined {
  const prefix = prefixOf(evaluation);
  const [, slot, number] = (name.startsWith(prefix) && /^(\d+)-(\d+)$/.exec(name.slice(prefix.length))) || [];
  return slot === undefined ? undefined : { slot: Number(slot), number: Number(number) };
}
