import * as z from 'zod';
import { evalOf } from '../../api/eval.ts';
import { objectName } from '../../api/fields.ts';
import { rolloutStatusSchema } from '../../api/rollout-status.ts';
import type { Rollout } from '../../api/rollout.ts';

export const rolloutFilter = z.object({
  task: objectName.optional().describe('Only attempts at this Task.'),
  eval: objectName.optional().describe("Only this Eval's."),
  phase: rolloutStatusSchema.shape.phase.optional().describe('Only those in this phase.'),
  label: z
    .string()
    .regex(/^[^=]+=/, 'Expected KEY=VALUE')
    .optional()
    .describe('Only those with this KEY=VALUE.'),
});

export function passes(
  rollout: Rollout,
  { task, eval: evaluation, phase, label }: z.infer<typeof rolloutFilter>,
): boolean {
  const [key = '', value] = label?.split('=') ?? [];
  return (
    (!task || rollout.spec.task === task) &&
    (!evaluation || evalOf(rollout)?.name === evaluation) &&
    (!phase || rollout.status.phase === phase) &&
    (!label || rollout.metadata.labels?.[key] === value)
  );
}
