// Puts a rubric's axes, and the question of fabrication, to the judge all at once.
import type { Opinion, Question, Ruling } from '../../operator/api/judge.ts';
import { KiB } from '../../operator/api/limits.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Exhibits } from './steps.ts';
import type { Rubric } from './task.ts';

const EXHIBIT_BYTES = { most: 480 * KiB, least: 4 * KiB };

const NOTHING_INVENTED = `The deliverable invents no data. It does if it states as fact a record, figure, name, date or \
source that the reference material contradicts or gives no ground for, or puts a real value on the wrong record. \
Calculations from the data (even mistaken ones), rounding, standard formulas and constants, opinions, omissions and \
assumptions that are labelled as such are not inventions. Where the reference material is a summary or has been cut, \
a value's absence from it shows nothing. This is met unless you can point to an invention.`;

/** What a hearing needs from outside: the Task's prompt, the sandbox and the judge. */
interface Court {
  brief: string;
  exhibits(maxBytes: number): Promise<Exhibits>;
  ask(question: Omit<Question, 'model'>): Promise<Ruling>;
}

export interface Hearing {
  axes: Record<string, Opinion>;
  nothingInvented: Opinion;
  /** What the judge did not get to read. */
  cuts: string[];
}

/** The question does not fit the judge's context. The message is the provider's. */
class TooLong extends Error {}

/** How much fits depends on the model and on the text, so a deliverable that is too long is halved until it does. */
export async function hear(rubric: Rubric, court: Court, maxBytes = EXHIBIT_BYTES.most): Promise<Hearing> {
  const { cuts, ...texts } = await court.exhibits(maxBytes);
  const on = (criterion: string): Promise<Opinion> =>
    opinionOn({ criterion, brief: court.brief, guidance: rubric.guidance, ...texts }, court);
  try {
    const axes = Object.entries(rubric.axes).map(
      async ([name, { question }]) => [name, await on(question)] as const,
    );
    const [nothingInvented, opinions] = await Promise.all([on(NOTHING_INVENTED), Promise.all(axes)]);
    return { axes: Object.fromEntries(opinions), nothingInvented, cuts };
  } catch (error) {
    if (!(error instanceof TooLong)) throw error;
    const half = Math.floor(Buffer.byteLength(texts.deliverable + texts.reference) / 2);
    if (half >= EXHIBIT_BYTES.least) return hear(rubric, court, half);
    throw new Fault('JudgeUnavailable', `The judge takes not even a short question: ${error.message}`);
  }
}

/** A deliverable that provokes a refusal must not escape its score, and a chance refusal must not become one. */
async function opinionOn(question: Omit<Question, 'model'>, court: Court): Promise<Opinion> {
  async function ask(deliverable: string): Promise<Opinion | undefined> {
    const ruling = await court.ask({ ...question, deliverable });
    if (ruling.kind === 'tooLong') throw new TooLong(ruling.message);
    return ruling.kind === 'opinion' ? ruling : undefined;
  }
  const opinion = await ask(question.deliverable);
  if (opinion) return opinion;
  if (!(await ask('')))
    throw new Fault('JudgeUnavailable', 'The judge refuses this Task, even without the deliverable.');
  return (
    (await ask(question.deliverable)) ?? {
      met: false,
      explanation: 'The judge refused to assess this deliverable.',
    }
  );
}
