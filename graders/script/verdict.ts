// What a check script's run means.
import * as z from 'zod';
import { allOrNothing, Fault, type Verdict } from '../../operator/api/result.ts';
import type { Rooms, ScriptRun } from '../sidecar/rooms.ts';

/** How bash exits when it cannot start a command. */
const NOT_STARTED = [126, 127];
const LAST_WORDS = 300;

const score = z.number().min(0).max(1);
const leaf = z.strictObject({
  name: z.string(),
  value: score,
  weight: score.optional(),
  message: z.string().optional(),
});
const verdictSchema = z.strictObject({
  reward: score,
  passed: z.boolean().optional(),
  message: z.string().optional(),
  subscores: z.array(leaf.extend({ subscores: z.array(leaf).optional() })).default([]),
});

export type Reading = { verdict: Verdict } | { problem: string };

export function read({ ending, verdict: text, output }: ScriptRun): Reading {
  if (ending === 'arenaBroken') return { problem: 'had no arena: the submission could not be copied there' };
  // Whatever it had written by then was not its last word.
  if (ending === 'timedOut') return { verdict: allOrNothing(false, 'The check ran out of time.') };
  if (text.trim() === '')
    return {
      problem: `wrote no verdict, and exited with ${ending.exitCode}: ${output.trim().slice(-LAST_WORDS)}`,
    };

  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { problem: `wrote a verdict that is not JSON: ${text.slice(0, LAST_WORDS)}` };
  }
  const { data, error } = verdictSchema.safeParse(typeof json === 'number' ? { reward: json } : json, {
    jitless: true,
  });
  if (!data) return { problem: `wrote a verdict that breaks the contract: ${z.prettifyError(error)}` };
  const { reward, passed = reward === 1, message = `The check gave ${reward}.`, subscores } = data;
  return { verdict: { reward, passed, message, subscores } };
}

/**
 * For a script that gave no verdict on the submission. `control` is a second run, on the workspace as
 * the agent found it. If that fails too, the Task is at fault, unless the agent could have spoilt it.
 */
export function blame(
  problem: string,
  first: ScriptRun,
  control: ScriptRun,
  lasting: Rooms['lasting'],
): Verdict {
  const started = typeof first.ending === 'object' && !NOT_STARTED.includes(first.ending.exitCode);
  const isSpoilt =
    (first.calledArena && (lasting.arena || lasting.services || control.ending === 'arenaBroken')) ||
    (started && lasting.services);
  if (isSpoilt || 'verdict' in read(control))
    return allOrNothing(false, `On this submission, the check script ${problem}`);
  throw new Fault('GraderError', `Even on the untouched workspace, the check script fails. It ${problem}`);
}
