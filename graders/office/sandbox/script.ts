// Runs a Task's check script, and holds it to its contract.
import * as z from 'zod';
import { MAX_MESSAGE_LENGTH } from '../../../operator/api/result.ts';
import { shorten } from '../../../operator/api/status.ts';
import type { Files } from '../../../operator/api/submission.ts';
import type { CheckScript, Work } from '../library/contract.ts';
import type { Report } from '../steps.ts';
import { SCRIPT } from '../task.ts';
import { importDefault, located } from './importer.ts';

const MAX_LISTED_INVENTIONS = 20;

const line = z.string().transform((text) => shorten(text, MAX_MESSAGE_LENGTH));

const findingsSchema = z.strictObject({
  checks: z.record(
    z.string(),
    z.object({
      value: z.union([z.boolean().transform(Number), z.number().min(0).max(1)]),
      message: line.optional(),
    }),
  ),
  inventions: z.array(line).default([]),
  evidence: z.string().optional(),
});

export type RunScript = (work: Work) => Promise<Report & { evidence?: string }>;

export async function loadScript(modules: Files): Promise<RunScript> {
  const script = (await importDefault(modules, SCRIPT)) as CheckScript | undefined;
  if (typeof script !== 'function')
    throw new Error(`hidden/${SCRIPT} must export a function as its default.`);

  return async (work) => {
    const parsed = findingsSchema.safeParse(await located(SCRIPT, () => script(work)));
    if (!parsed.success)
      throw new Error(`hidden/${SCRIPT} gave invalid findings: ${z.prettifyError(parsed.error)}`);
    const { inventions, ...rest } = parsed.data;
    return {
      ...rest,
      inventions: inventions.slice(0, MAX_LISTED_INVENTIONS),
      inventionCount: inventions.length,
    };
  };
}
