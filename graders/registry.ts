import { Fault } from '../operator/api/result.ts';
import * as all from './all.ts';
import type { Grader } from './grader.ts';

export const GRADERS: ReadonlyMap<string, Grader> = new Map<string, Grader>(Object.entries(all));

export function graderNamed(name: string): Grader {
  const grader = GRADERS.get(name);
  if (grader) return grader;
  throw new Fault(
    'InvalidTask',
    `There is no grader "${name}". The graders: ${[...GRADERS.keys()].join(', ')}.`,
  );
}
