// Which of several runners runs an agent.
import { isOpen, type Rollout } from '../api/rollout.ts';

interface Observed {
  rollout: Rollout;
  identity: string;
  isDraining: boolean;
  /** Whether the runner that the status names, if that is another, may still be at work. */
  isHolderAlive: boolean;
}

type Turn = { kind: 'work' | 'claim' | 'leave' } | { kind: 'lost'; message: string };

export function turnAt({ rollout, identity, isDraining, isHolderAlive }: Observed): Turn {
  const { model, none } = rollout.spec.agent ?? {};
  const { runner, stop } = rollout.status.agent ?? {};
  if (none || runner === identity) return { kind: 'work' };
  if (runner && isHolderAlive) return { kind: 'leave' };
  // Only a submit is left. A model that was Done has an answer to go with it, which only its own runner knew.
  if (stop && stop !== 'Done') return { kind: 'work' };
  // A model's work cannot be done twice. A script's can.
  if (runner && model) return { kind: 'lost', message: `Runner ${runner} was lost in mid-episode.` };
  if (!isOpen(rollout)) return { kind: 'lost', message: 'The clock ran out before a runner began.' };
  return { kind: isDraining ? 'leave' : 'claim' };
}
