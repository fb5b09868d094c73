// How the reference agent, or a known-wrong answer, uses a Task's own web app.
import type { Page } from 'playwright-core';
import * as z from 'zod';
import { messageOf } from '../../api/errors.ts';
import { Fault } from '../../api/result.ts';
import { mistakesIn, readYaml } from '../../api/yaml.ts';

export const STEPS_FILE = 'steps.yaml';
const STEP_MS = 10_000;

const selector = z.string().min(1);
const stepsSchema = z.array(
  z.union(
    [
      z.strictObject({ click: selector }),
      z.strictObject({ fill: selector, text: z.string() }),
      z.strictObject({ select: selector, option: z.string() }),
      z.strictObject({ press: z.string() }),
      z.strictObject({ waitFor: selector }),
    ],
    'expected one of click, fill with text, select with option, press and waitFor',
  ),
);
export type Step = z.infer<typeof stepsSchema>[number];

export function stepsIn(text: string, file: string): Step[] {
  try {
    const { value, explain } = readYaml(text, file);
    const { data, error } = stepsSchema.safeParse(value);
    if (!data) throw new Error(mistakesIn(error).map(explain).join('\n'));
    return data;
  } catch (error) {
    throw new Fault('InvalidTask', messageOf(error));
  }
}

export async function follow(page: Page, steps: readonly Step[]): Promise<void> {
  page.setDefaultTimeout(STEP_MS);
  for (const [index, step] of steps.entries()) {
    try {
      if ('click' in step) await page.click(step.click, { strict: true });
      else if ('fill' in step) await page.fill(step.fill, step.text, { strict: true });
      else if ('select' in step) await page.selectOption(step.select, step.option, { strict: true });
      else if ('press' in step) await page.keyboard.press(step.press);
      else await page.locator(step.waitFor).first().waitFor();
    } catch (error) {
      throw new Fault(
        'AgentError',
        `Step ${index + 1} of ${STEPS_FILE} failed: ${messageOf(error).split('\n')[0]}`,
      );
    }
  }
}
