// What a check script's run means.
import * as z from 'zod';
import { MiB } from '../../operator/api/limits.ts';
import { allOrNothing, type Verdict } from '../../operator/api/result.ts';
import { NoVerdict } from '../grader.ts';
import type { ScriptRun } from '../sandbox/rooms.ts';

const LAST_WORDS = 300;
/** env-images/kit/sandbox.sh sends one byte more at most. */
const MAX_VERDICT_BYTES = MiB;

/** Weights that add up to 1 on paper seldom do in binary. */
const score = z
  .number()
  .transform((value) => Number(value.toFixed(9)))
  .pipe(z.number().min(0).max(1));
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

export function verdictOf({ ending, verdict: text, output }: ScriptRun): Verdict {
  if (ending === 'arenaBroken') throw new NoVerdict('The submission could not be copied to the arena.');
  // Whatever it had written by then was not its last word.
  if (ending === 'timedOut') return allOrNothing(false, 'The check ran out of time.');
  // The start of a verdict could read as a different one.
  if (Buffer.byteLength(text) > MAX_VERDICT_BYTES)
    throw new NoVerdict("The check script's verdict is larger than 1 MiB.");
  if (text.trim() === '')
    throw new NoVerdict(
      `The check script wrote no verdict, and exited with ${ending.exitCode}: ${output.trim().slice(-LAST_WORDS)}`,
    );

  const json = jsonIn(text);
  const { data, error } = verdictSchema.safeParse(typeof json === 'number' ? { reward: json } : json, {
    jitless: true,
  });
  if (!data) throw new NoVerdict(`The check script's verdict breaks the contract: ${z.prettifyError(error)}`);
  const { reward, passed = reward === 1, message = `The check gave ${reward}.`, subscores } = data;
  return { reward, passed, message, subscores };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new NoVerdict(`The check script's verdict is not JSON: ${text.slice(0, LAST_WORDS)}`);
  }
}
